"""Numbers, units and algebra. Each row is what was expected, then what the learner typed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardway.grading import Verdict, judge

examples = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        ("5/8", "62.5%"),
        ("5/8", "five eighths"),
        ("5/8", "八分之五"),
        ("3 2/5", "3⅖"),
        (r"$2\frac{1}{3}$", "7/3"),
        (r"\frac{\sqrt{2}}{2}", "1/sqrt(2)"),
        ("6.02 × 10²³", "6.02e23"),
        ("45,000", "45 000"),
        ("45,000", "四万五千"),
        ("1.234,56", "1234.56"),
        ("2.5", "2,5"),
        ("72 km/h", "20 metres per second"),
        ("3平方千米", "300公顷"),
        ("100 °C", "212 °F"),
        ("1 h 15 min", "75 minutes"),
        ("$4.50", "4.5"),
        ("12 apples", "twelve"),
        ("14:30", "2:30 pm"),
        ("July 14, 1789", "1789-07-14"),
        ("[2, 7)", "7 > x ≥ 2"),
        ("(-1, 4]", "x > -1 and x <= 4"),
        ("x < 1 or x > 5", "(-∞,1)∪(5,∞)"),
        ("x₁ = 3, x₂ = -1", "{-1, 3}"),
        ("x = 1 ± √3", "1+sqrt3, 1-sqrt3"),
        ("(3, -4)", "y=-4, x=3"),
        ("y = 3x - 2", "3x - y = 2"),
        ("x^3 - 8", "(x-2)(x^2+2x+4)"),
        ("F = ma", "ma"),
        ("2x + 3 = 11\n2x = 8\nx = 4\nCheck: 8 + 3 = 11", "4"),
        ("Subtract 5: 3x = 12, so x = 4.", "x=4"),
        ("(x-2)(x-5)=0\nx = 2\nx = 5", "5 or 2"),
        ("4 × 6 = 24\nShe has 24 stickers in all.", "24"),
        ("15% of 80 = 0.15 × 80 = 12", "12"),
        ("x = 3 (x ≠ 0)", "3"),
        (r"y = \frac{1}{2}x + 3", "y=1/2x+3"),
        ("解：2x=10，所以x=5。", "5"),
    ],
)
def test_another_spelling_of_the_same_value_is_right(expected, typed):
    assert judge(expected, typed) is Verdict.RIGHT


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        ("2", "2 or 3"),
        ("2", "2 million"),
        ("3 2/5", "32/5"),
        ("5²", "52"),
        ("10^30", "10^30 + 1"),
        ("5 mm", "5 Mm"),
        ("9.8 m/s²", "9.8 m/s"),
        ("100 °C", "100 °F"),
        ("1 h 15 min", "1.15 h"),
        ("3:4", "4:3"),
        ("14:30", "2:30 am"),
        ("July 14, 1789", "June 14, 1789"),
        ("[2, 7)", "(2, 7)"),
        ("x ≥ -3", "x > -3"),
        ("(3, -4)", "y=3, x=-4"),
        ("x = 1, y = 6", "x=6, y=1"),
        ("x = 0 or x = 7", "7"),
        ("|x|", "x"),
        ("x = 3 (x ≠ 0)", "0"),
        ("-x^2", "(-x)^2"),
        ("2x + 3 = 11\n2x = 8\nx = 4", "8"),
    ],
)
def test_another_value_is_wrong(expected, typed):
    assert judge(expected, typed) is Verdict.WRONG


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        pytest.param("1/3", "0.33", id="rounded"),
        pytest.param("18 cm", "18", id="no unit"),
        pytest.param("42", "6*7", id="not worked out"),
        pytest.param("x = 4", "2x = 8", id="not solved"),
        pytest.param("7x", "3x + 4x", id="not simplified"),
        pytest.param("b/5", "1/5b", id="ambiguous"),
        pytest.param("2:3", "4:6", id="not reduced"),
        pytest.param("2, 4, 8", "8, 4, 2", id="a set or a sequence"),
        pytest.param("3,5", "3.5", id="a list or a decimal"),
        pytest.param("4 July 1776", "4/7/1776", id="day or month first"),
        pytest.param("42", "6*8=42", id="false working"),
        pytest.param("x + y = 10\nx = 6\ny = 4", "4", id="one of two unknowns"),
    ],
)
def test_what_depends_on_the_question_goes_to_the_learner(expected, typed):
    assert judge(expected, typed) is Verdict.UNSURE


@pytest.mark.parametrize(
    "typed",
    ["9^9^9", "9^9^9^9.5", "1e999*1e999", "1/0", "(" * 100 + "6" + ")" * 100, "5" * 1_000_000],
    ids=lambda typed: typed[:12],
)
def test_what_cannot_be_worked_out_is_not_accepted(typed):
    assert judge("5", typed) is not Verdict.RIGHT


@examples
@given(st.fractions(max_denominator=999, min_value=-999, max_value=999), st.integers(2, 9))
def test_a_fraction_equals_its_multiples_and_not_its_neighbour(number, factor):
    top, bottom = number.numerator * factor, number.denominator * factor
    assert judge(str(number), f"{top}/{bottom}") is Verdict.RIGHT
    assert judge(str(number), f"{top + 1}/{bottom}") is Verdict.WRONG


@examples
@given(st.integers(-30, 30), st.integers(-30, 30))
def test_a_product_equals_its_expansion_and_no_other(a, b):
    product = f"(x{a:+})(x{b:+})"
    assert judge(product, f"x^2{a + b:+}x{a * b:+}") is Verdict.RIGHT
    assert judge(product, f"x^2{a + b + 1:+}x{a * b:+}") is Verdict.WRONG


@pytest.mark.parametrize(
    ("question", "expected", "right", "unsure"),
    [
        ("Simplify 6/8", r"$\frac{3}{4}$", "3/4", "6/8"),
        ("Factorise x² + 5x + 6", "(x+2)(x+3)", "(3+x)(x+2)", "x^2+5x+6"),
        ("展开 a(b+c)", "ab+ac", "ac + ab", "a(b+c)"),
        ("Expand 4x(x-3)", "4x²-12x", "4x^2 - 12x", "4x(x-3)"),
        ("Write 5/8 as a decimal", "5/8 = 0.625", "0.625", "5/8"),
    ],
)
def test_a_question_that_asks_for_a_form_takes_no_other(question, expected, right, unsure):
    assert judge(expected, right, question=question) is Verdict.RIGHT
    assert judge(expected, unsure, question=question) is Verdict.UNSURE
