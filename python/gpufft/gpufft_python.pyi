# SPDX-License-Identifier: GPL-3.0-or-later
"""The blocks' signatures, for editors and type checkers. help() tells more."""

from typing import Callable, Generic, Literal, Optional, Sequence, TypeVar, Union

from gnuradio import gr
from numpy.typing import ArrayLike

_Ints = Union[int, Sequence[int]]
_Window = Union[None, str, ArrayLike]
_Windows = Union[_Window, Sequence[_Window]]
_Precision = Literal["f32", "f64", "f16", "bf16"]
_Ports = Literal["vector", "stream"]
_Layout = Literal["interleaved", "split"]
_Norm = Literal["backward", "ortho", "forward", "none"]
_Output = Literal["complex", "magnitude", "power", "db"]
_Algorithm = Literal["auto", "direct", "radix2", "radix4", "mixed", "rader", "bluestein"]
_Detector = Literal["mean", "max", "min"]
_Format = Literal[
    "cf32", "cf64", "cf16", "cbf16", "ci16", "ci8", "cu8", "rf32", "rf64", "rf16",
    "rbf16", "ri16", "ri8", "fc32", "sc16", "cs16", "sc8", "cs8",
]
_MathOp = Literal[
    "exp", "log", "log1p", "cos", "sin", "tanh", "pow", "sqrt", "round", "floor", "ceil",
    "erf", "recip", "length", "normalize", "add", "subtract", "multiply", "divide", "dot",
]
_Tap = TypeVar("_Tap")


def devices() -> list[str]:
    """Lists the devices, "cpu" last. An entry's first word selects it."""


class block(gr.basic_block):
    """The base of every block here."""

    def device(self) -> str: ...
    def plan(self) -> str: ...
    def error(self) -> str: ...
    def bytes_uploaded(self) -> int: ...
    def bytes_downloaded(self) -> int: ...


class fft(block):
    """The complex transform of each frame, as NumPy's fftn and ifftn."""

    def __init__(
        self, size: _Ints, *, inverse: bool = False, window: _Windows = None,
        shift: Union[bool, Sequence[bool]] = False, norm: _Norm = "backward",
        output: _Output = "complex", algorithm: _Algorithm = "auto",
        axes: Optional[_Ints] = None, layout: _Layout = "interleaved",
        stride: Optional[int] = None, precision: _Precision = "f32",
        ports: _Ports = "vector", device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...
    def set_window(self, window: _Windows) -> None: ...


class rfft(block):
    """The transform of each real frame: size // 2 + 1 bins."""

    def __init__(
        self, size: _Ints, *, window: _Windows = None, norm: _Norm = "backward",
        output: _Output = "complex", algorithm: _Algorithm = "auto",
        axes: Optional[_Ints] = None, layout: _Layout = "interleaved",
        stride: Optional[int] = None, precision: _Precision = "f32",
        ports: _Ports = "vector", device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...
    def set_window(self, window: _Windows) -> None: ...


class irfft(block):
    """The inverse of rfft; size is that of the real output."""

    def __init__(
        self, size: _Ints, *, norm: _Norm = "backward", algorithm: _Algorithm = "auto",
        axes: Optional[_Ints] = None, layout: _Layout = "interleaved",
        stride: Optional[int] = None, precision: _Precision = "f32",
        ports: _Ports = "vector", device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...


class bluestein(block):
    """The chirp-z transform, over all frequencies or a band."""

    def __init__(
        self, size: int, *, inverse: bool = False, window: _Window = None,
        shift: bool = False, norm: _Norm = "backward", output: _Output = "complex",
        points: Optional[int] = None, band: Optional[Sequence[float]] = None,
        sample_rate: Optional[float] = None, layout: _Layout = "interleaved",
        stride: Optional[int] = None, precision: _Precision = "f32",
        ports: _Ports = "vector", device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...
    def set_window(self, window: _Window) -> None: ...
    def set_band(self, band: Sequence[float]) -> None: ...
    def set_sample_rate(self, sample_rate: Optional[float]) -> None: ...


class spectrum(block):
    """Averaged power spectra of a stream of samples, as SciPy's welch."""

    def __init__(
        self, size: int, input: _Format = "cf32", window: _Window = "hann",
        hop: Optional[int] = None, average: int = 1,
        detector: Union[_Detector, Sequence[_Detector]] = "mean",
        scale: Literal["power", "density"] = "power", db: bool = True,
        sample_rate: float = 1.0, shift: bool = True, alpha: Optional[float] = None,
        reset_tag: str = "", *, precision: _Precision = "f32", device: str = "auto",
        batch_bytes: int = 0,
    ) -> None: ...
    def set_window(self, window: _Window) -> None: ...
    def set_average(self, average: int) -> None: ...
    def set_alpha(self, alpha: Optional[float]) -> None: ...
    def set_sample_rate(self, sample_rate: float) -> None: ...


class multiply(block):
    """The product of complex vectors: of two inputs, or of one and `by`."""

    def __init__(
        self, size: int, by: Optional[ArrayLike] = None, conjugate: bool = False, *,
        precision: _Precision = "f32", ports: _Ports = "vector", device: str = "auto",
        batch_bytes: int = 0,
    ) -> None: ...
    def set_by(self, by: ArrayLike) -> None: ...


class convolve(block):
    """Circular convolution or correlation: of two inputs, or of one and `reference`."""

    def __init__(
        self, size: int, reference: Optional[ArrayLike] = None, correlate: bool = False,
        output: _Output = "complex", *, precision: _Precision = "f32",
        ports: _Ports = "vector", device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...
    def set_reference(self, reference: ArrayLike) -> None: ...


class reorder(block):
    """Transposes, reverses or bit-reverses each complex vector."""

    def __init__(
        self, size: _Ints, op: Literal["transpose", "reverse", "bit_reverse"], *,
        precision: _Precision = "f32", ports: _Ports = "vector", device: str = "auto",
        batch_bytes: int = 0,
    ) -> None: ...


class convert(block):
    """Converts vectors between sample formats."""

    def __init__(
        self, size: int, source: _Format, target: _Format, *, ports: _Ports = "vector",
        device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...


class math(block):
    """A function of real vectors."""

    def __init__(
        self, size: int, op: _MathOp, exponent: float = 2.0, *,
        precision: _Precision = "f32", ports: _Ports = "vector", device: str = "auto",
        batch_bytes: int = 0,
    ) -> None: ...
    def set_exponent(self, exponent: float) -> None: ...


class identity(block):
    """A source of the rows of the identity matrix, over and over."""

    def __init__(
        self, size: int, format: _Format = "cf32", *, ports: _Ports = "vector",
        device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...


class _threaded(block):
    def set_nthreads(self, n: int) -> None: ...
    def nthreads(self) -> int: ...


class _fft_v(_threaded):
    def __init__(
        self, fft_size: int, forward: bool, window: Optional[ArrayLike],
        shift: bool = False, nthreads: int = 1, *, device: str = "auto",
        batch_bytes: int = 0,
    ) -> None: ...
    def set_window(self, window: Optional[ArrayLike]) -> bool: ...


class _logpwrfft(block):
    def __init__(
        self, sample_rate: float, fft_size: int, ref_scale: float, frame_rate: float,
        avg_alpha: float, average: bool, win: Optional[Callable[[int], ArrayLike]] = None,
        shift: bool = False, *, device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...
    def set_decimation(self, decim: float) -> None: ...
    def set_vec_rate(self, vec_rate: float) -> None: ...
    def set_sample_rate(self, sample_rate: float) -> None: ...
    def set_average(self, average: bool) -> None: ...
    def set_avg_alpha(self, avg_alpha: float) -> None: ...
    def decimation(self) -> int: ...
    def frame_rate(self) -> float: ...
    def sample_rate(self) -> float: ...
    def average(self) -> bool: ...
    def avg_alpha(self) -> float: ...


class _fft_filter(_threaded, Generic[_Tap]):
    def __init__(
        self, decimation: int, taps: ArrayLike, nthreads: int = 1, *,
        device: str = "auto", batch_bytes: int = 0,
    ) -> None: ...
    def set_taps(self, taps: ArrayLike) -> None: ...
    def taps(self) -> list[_Tap]: ...
    def decimation(self) -> int: ...


class fft_vcc(_fft_v):
    """A drop-in for gnuradio.fft.fft_vcc."""


class fft_vfc(_fft_v):
    """A drop-in for gnuradio.fft.fft_vfc."""


class logpwrfft_c(_logpwrfft):
    """A drop-in for gnuradio.fft.logpwrfft.logpwrfft_c."""


class logpwrfft_f(_logpwrfft):
    """A drop-in for gnuradio.fft.logpwrfft.logpwrfft_f."""


class fft_filter_ccc(_fft_filter[complex]):
    """A drop-in for gnuradio.filter.fft_filter_ccc."""


class fft_filter_ccf(_fft_filter[float]):
    """A drop-in for gnuradio.filter.fft_filter_ccf."""


class fft_filter_fff(_fft_filter[float]):
    """A drop-in for gnuradio.filter.fft_filter_fff."""
