// SPDX-License-Identifier: GPL-3.0-or-later
// One entry per architecture, as gpufft-tune prints it: see docs/performance.md.
{ "sm_90", {
    0.05498, 0.9604, 0.2295, 0.006151, 0.9384, 0.35, 0.07715,
    0.9146, 1.61, 0.3558, 5.393, 2.729, 0.0004646, 0.9058,
    0.2337, 7.866, 0.8898, 60.63, 3.376, 2.769, 1015,
    1.01, 0.7889, 0.02352, 0.5303, 0.01081, 1.096, 3.463, }, {} },
