// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/planner.h"

#include "plan/launch/tables.h"
#include "plan/programs/vector_parts.h"

#include <map>

namespace gr::gpufft::plan {

program plan_vector(const product_request& request)
{
    const format_traits& format = traits(complex_format(request.precision));
    const char* const real = real_name(format.is_double);
    const auto factors = [conjugate = request.conjugate](const settings& live) {
        complex_vector by = live.complexes("by").all();
        for (auto& factor : by) {
            factor = conjugate ? std::conj(factor) : factor;
        }
        return by;
    };
    stage formula = nest("formulas::product", format.name, real, request.conjugate);
    if (request.by.size() == 1) {
        formula = nest("formulas::product_with_scalar", format.name, real)
                      .owning({ argument::real([=](const slice& now) {
                                    return factors(*now.live)[0].real();
                                }),
                                argument::real([=](const slice& now) {
                                    return factors(*now.live)[0].imag();
                                }) });
    } else if (!request.by.empty()) {
        formula = nest("formulas::product_with_row", format.name, real)
                      .owning({ table_maker(format.is_double)
                                    .of_complex(request.size, factors, "by") });
    }
    return plan_elementwise(request, "product", formula);
}

program plan_vector(const conversion_request& request)
{
    const format_traits &source = traits(request.source),
                        &target = traits(request.target);
    if (request.source == request.target) {
        return plan_elementwise(request, "copy", nest("formulas::copy", source.name));
    }
    // cu8's scale is no power of two: in float, scaling would round once too often.
    const bool is_double =
        source.is_double || target.is_double || request.target == sample_format::cu8;
    if (request.part != part::real) {
        static const std::map<part, std::string> names{ { part::imag, "imag" },
                                                        { part::magnitude, "magnitude" },
                                                        { part::power, "power" },
                                                        { part::db, "db" },
                                                        { part::phase, "phase" } };
        const std::string& name = names.at(request.part);
        return plan_elementwise(request,
                                name.c_str(),
                                nest("formulas::detect",
                                     source.name,
                                     target.name,
                                     real_name(is_double),
                                     name + "_detector"));
    }
    return plan_elementwise(
        request,
        "convert",
        nest("formulas::convert", source.name, target.name, real_name(is_double)));
}

program plan_vector(const identity_request& request)
{
    const measure first_row = [size = request.size](const slice& now) {
        return now.first_frame % size;
    };
    return plan_elementwise(
        request,
        "identity",
        nest("formulas::identity", traits(request.format).name).owning({ first_row }));
}

} // namespace gr::gpufft::plan
