# SPDX-License-Identifier: GPL-3.0-or-later
"""multiply, convolve, reorder, convert, math, integrate and identity."""

from .. import choices, kinds
from ..common import (
    FRAME_BY_FRAME, INPUT, ON_A_DEVICE, OUTPUT, PORTS, REAL_PRECISION, SIZE,
)
from ..model import Block, Method, Parameter, Stream
from ..ports import complex_, complex_if, formatted, item, real

FOLDER = "Vector Operations"
FRAME = item("size")
STAYS = "Between {GPU FFT|gpufft} blocks on one device, the data stays on that device."

MULTIPLY = Block(
    "multiply", "GPU Multiply",
    f"The product of complex vectors, element by element. {STAYS}",
    parameters=[
        SIZE,
        Parameter(
            "by", "By", kinds.or_none(kinds.FACTORS), None,
            """a number, or a list of {size} numbers; it can change while running. None
            takes a second input instead.""",
            setter=Method(
                "set_by", "Changes the second factor, between two frames.",
                takes={"by": kinds.FACTORS},
            ),
            checks=["by is None or not hasattr(by, '__len__') or len(by) in (1, size)"],
        ),
        Parameter(
            "conjugate", "Conjugate", kinds.FLAG, False, "conjugates the second factor."
        ),
    ],
    keywords=FRAME_BY_FRAME,
    inputs=[complex_(FRAME).but(count="2 if by is None else 1")],
    outputs=[complex_(FRAME)],
    folder=FOLDER,
)

CONVOLVE = Block(
    "convolve", "GPU Convolve",
    """The circular convolution of complex vectors, ifft(fft(a) * fft(b)), or their
    correlation, ifft(fft(a) * conj(fft(b))). To filter a stream, use
    {GPU FFT Filter|fft_filter_ccc}.""",
    parameters=[
        SIZE,
        Parameter(
            "reference", "Reference", kinds.or_none(kinds.REFERENCES), None,
            """b, as a list of {size} numbers; it can change while running. R such lists
            give R results for each input, one after the other in one frame. None takes b
            from a second input.""",
            setter=Method(
                "set_reference", "Changes the references, between two frames.",
                takes={"reference": kinds.FACTORS},
                adapter="set_references",
                cpp=f"set_reference({kinds.FACTORS.cpp.replace('@', 'reference')})",
            ),
            checks=["reference is None or rows_are_of_size(reference, size)"],
        ),
        Parameter(
            "correlate", "Operation", kinds.flag("Convolve", "Correlate"), False,
            "{|conjugates fft(b).}",
        ),
        OUTPUT,
    ],
    keywords=FRAME_BY_FRAME,
    inputs=[complex_(FRAME).but(count="2 if reference is None else 1")],
    outputs=[complex_if("output == 'complex'", item("rows(reference) * size"))],
    folder=FOLDER,
)

REORDER = Block(
    "reorder", "GPU Reorder",
    f"Reorders the elements of each complex vector. {STAYS}",
    parameters=[
        SIZE.but(
            kind=kinds.SHAPE,
            help="""(rows, columns) of the input for {Transpose|"transpose"}, a power of
            two for {Bit Reverse|"bit_reverse"}.""",
        ),
        Parameter(
            "op", "Operation", choices.REORDER_OP,
            checks=[
                "op != 'transpose' or len(size) == 2",
                "op == 'transpose' or rank(size) == 1",
                "op != 'bit_reverse' or bin(item_length(size, 'vector')).count('1') == 1",
            ],
            starts="reverse",
        ),
    ],
    keywords=FRAME_BY_FRAME,
    inputs=[complex_(FRAME)],
    outputs=[complex_(FRAME)],
    folder=FOLDER,
)

CONVERT = Block(
    "convert", "GPU Convert",
    f"""Converts vectors between sample formats, by SigMF's names. {STAYS}

    Full scale is 32768 for i16, 128 for i8, and 127.5 either side of 127.5 for u8.
    Integers round half to even and saturate. NaN is stored as 0, which in cu8 is negative
    full scale. Real to complex adds a zero, and complex to real keeps one part.""",
    parameters=[
        SIZE,
        Parameter("source", "From", choices.FORMAT, starts="ci16"),
        Parameter("target", "To", choices.FORMAT, starts="cf32"),
        Parameter(
            "part", "Part", choices.PART, "real",
            "what a complex number gives a real format. A phase is in radians.",
            checks=["part == 'real' or source[0] + target[0] == 'cr'"],
            hide="${ 'none' if source[0] + target[0] == 'cr' else 'part' }",
        ),
    ],
    keywords=[PORTS, *ON_A_DEVICE],
    inputs=[formatted("source", FRAME)],
    outputs=[formatted("target", FRAME)],
    folder=FOLDER,
)

TWO_INPUTS = ("add", "subtract", "multiply", "divide", "dot")
ONE_NUMBER = ("length", "dot", "sum", "mean", "max", "min")
OUTPUT_NUMBERS = f"1 if op in {ONE_NUMBER} else 2 if op == 'peak' else size"


def operand(name: str, default: float, op: str) -> Parameter:
    """A number that one op has a use for."""
    return Parameter(
        name, name.title(), kinds.REAL, default,
        f"for {op}. It can change while running.",
        setter=Method(f"set_{name}", f"Changes the {name} of {op}, between two frames."),
        hide=f"${{ 'none' if op == '{op}' else 'all' }}",
    )


MATH = Block(
    "math", "GPU Math",
    f"""A function of real vectors. {STAYS}

    add, subtract, multiply, divide and dot take two inputs. length, dot, sum, mean, max
    and min give one number for each vector, and peak two: the first largest value's
    index, and that value. normalize scales a vector to unit length. The rest work element
    by element: scale is gain * x + offset, and round goes half to even.""",
    parameters=[
        SIZE,
        Parameter("op", "Function", choices.MATH_OP, starts="sqrt"),
        operand("exponent", 2.0, "pow"),
        operand("gain", 1.0, "scale"),
        operand("offset", 0.0, "scale"),
    ],
    keywords=[REAL_PRECISION, PORTS, *ON_A_DEVICE],
    inputs=[real(FRAME).but(count=f"2 if op in {TWO_INPUTS} else 1")],
    outputs=[real(item(OUTPUT_NUMBERS))],
    folder=FOLDER,
)

INTEGRATE = Block(
    "integrate", "GPU Integrate",
    f"""One vector for every {{count}}, element by element. It is worked out in f64, and
    comes out in f64 if the input is, and else in f32. {STAYS}""",
    parameters=[
        SIZE,
        Parameter(
            "count", "Count", kinds.count(1, 32),
            help="the vectors in each output. It can change while running.",
            setter=Method(
                "set_count", "Changes the count, and drops the unfinished result."
            ),
            starts="16",
        ),
        INPUT.but(default="rf32"),
        Parameter(
            "op", "Operation", choices.INTEGRATE_OP, "sum",
            "max and min are for real input.",
            checks=["op in ('sum', 'mean') or input.startswith('r')"],
        ),
    ],
    keywords=[PORTS, *ON_A_DEVICE],
    inputs=[formatted("input", FRAME)],
    outputs=[Stream("input.sum_port", FRAME)],
    folder=FOLDER,
)

IDENTITY = Block(
    "identity", "GPU Identity Source",
    """The rows of the identity matrix, over and over. Through {GPU FFT|fft} they give the
    rows of the DFT matrix, which makes a transform easy to check.""",
    parameters=[
        SIZE,
        Parameter(
            "format", "Format", choices.FORMAT, "cf32",
            "the sample format, by SigMF's names.",
        ),
    ],
    keywords=[PORTS, *ON_A_DEVICE],
    outputs=[formatted("format", FRAME)],
    folder=FOLDER,
)
