"""Writes truths.yaml: Rényi entropies of hard laws, by mpmath.

Each law is given by I(a) = ∫g^a for an unnormalised density g, so that its entropy of order a is
(ln I(a) - a ln I(1))/(1 - a).
"""

from pathlib import Path

import mpmath as mp
from mpmath import inf, mpf

mp.mp.dps = 40
ORDERS = ["0.001", "0.01", "0.1", "0.3", "0.5", "0.51", "0.55", "0.9", "0.999999", "1"]
ORDERS += ["1.000000001", "1.5", "1.9", "2", "10", "100"]


def normal(low, high):
    return lambda a: (
        (mp.erfc(low * mp.sqrt(a / 2)) - mp.erfc(high * mp.sqrt(a / 2))) / (mp.sqrt(2 * a / mp.pi))
    )


def half_t(df, low=0):
    def integral(a):
        power = a * (mpf(df) + 1) / 2 - mpf(1) / 2
        if power <= 1e-20:
            return inf
        if low == 0:
            return mp.sqrt(df) / 2 * mp.beta(power, 0.5)
        return mp.sqrt(df) / 2 * mp.betainc(power, 0.5, 0, df / (df + mpf(low) ** 2))

    return integral


def gamma(shape, low=0, high=inf):
    def integral(a):
        s = a * (mpf(shape) - 1) + 1
        return inf if s <= 1e-20 and low == 0 else mp.gammainc(s, a * low, a * high) / a**s

    return integral


def beta(p, q, high=1):
    def integral(a):
        s, t = a * (mpf(p) - 1) + 1, a * (mpf(q) - 1) + 1
        if s <= 1e-20 or (t <= 1e-20 and high == 1):
            return inf
        return mp.beta(s, t) if high == 1 else mp.betainc(s, t, 0, high)

    return integral


def lognormal(sigma, low=0):
    def integral(a):
        shift = (1 - a) * sigma**2 / a
        z = (mp.log(low) - shift) * mp.sqrt(a / 2) / sigma
        return mp.exp((1 - a) * shift / 2) * sigma * mp.sqrt(mp.pi / (2 * a)) * mp.erfc(z)

    return integral


def pareto(exponent):
    return lambda a: inf if a * mpf(exponent) <= 1 + 1e-20 else 1 / (a * mpf(exponent) - 1)


def times(factor, integral):
    return lambda a: factor * integral(a)


def on_half_line(g, least=0, most=inf):
    """By quadrature in t = ln x. It is infinite unless least < a < most."""
    cuts = [mpf(k) / 2 for k in range(-16, 17)] + [s * k for s in (-1, 1) for k in range(9, 130, 3)]
    cuts += [s * 2**k for s in (-1, 1) for k in range(8, 16)]

    def integral(a):
        if not least < a < most:
            return inf
        return mp.quad(
            lambda t: g(mp.exp(t)) ** a * mp.exp(t), sorted(cuts), method="gauss-legendre"
        )

    return integral


def exp(x):
    return mp.exp(x) if x > -1e8 else mpf(0)


def phi(x, sd=1):
    return exp(-((x / sd) ** 2) / 2) / (sd * mp.sqrt(2 * mp.pi))


def cauchy(x):
    return 1 / (mp.pi * (1 + x * x))


def formula(pdf, support="0, inf"):
    return f"{{type: formula, pdf: '{pdf}', support: [{support}]}}"


def mixture(first, second, weight="1"):
    return f"{{type: mixture, weights: [1, {weight}], components: [{first}, {second}]}}"


CAUCHY = "{type: student_t, df: 1}"
LAWS = {
    "{type: normal, truncate: [0, inf]}": normal(0, inf),
    "{type: normal, truncate: [30, inf]}": normal(30, inf),
    "{type: normal, truncate: [-200, 1]}": normal(-200, 1),
    "{type: exponential, truncate: [500, 1e6]}": gamma(1, 500, 10**6),
    "{type: student_t, df: 1, truncate: [0, inf]}": half_t(1),
    "{type: student_t, df: 0.3, truncate: [1e6, inf]}": half_t(mpf("0.3"), 10**6),
    "{type: student_t, df: 9, truncate: [-inf, -4]}": half_t(9, 4),
    "{type: student_t, df: 1e6}": times(2, half_t(10**6)),
    "{type: student_t, df: 1}": times(2, half_t(1)),
    "{type: gamma, shape: 1e6}": gamma(10**6),
    "{type: gamma, shape: 0.5}": gamma("0.5"),
    "{type: gamma, shape: 0.5, truncate: [0, 3]}": gamma("0.5", 0, 3),
    "{type: gamma, shape: 0.05, truncate: [0, 1]}": gamma("0.05", 0, 1),
    "{type: gamma, shape: 40, truncate: [100, inf]}": gamma(40, 100),
    "{type: beta, a: 1e6, b: 1e6}": beta(10**6, 10**6),
    "{type: beta, a: 0.9, b: 0.5}": beta("0.9", "0.5"),
    "{type: beta, a: 3, b: 0.6, truncate: [0.5, 1]}": beta("0.6", 3, 0.5),
    "{type: beta, a: 0.99, b: 500, truncate: [0, 0.9]}": beta("0.99", 500, mpf("0.9")),
    "{type: lognormal, sigma: 3, truncate: [1, inf]}": lognormal(3, 1),
    "{type: lognormal, sigma: 0.5, truncate: [0.001, inf]}": lognormal(mpf("0.5"), mpf("0.001")),
    formula("1/(1+x^2)", "-inf, inf"): times(2, half_t(1)),
    formula("(1+x^2/9)^-5", "-inf, inf"): times(2, half_t(9)),
    formula("x^2/(1+x^2)^2"): lambda a: inf if a <= 0.5 else mp.beta(a + 0.5, a - 0.5) / 2,
    formula("x^(-2)", "1, inf"): pareto(2),
    formula("x^(-1.2)", "1, inf"): pareto("1.2"),
    formula("exp(-x^2/2)", "-inf, inf"): normal(-inf, inf),
    formula("exp(-x^2/2)", "-100, 100"): normal(-100, 100),
    formula("exp(-x)/sqrt(x)"): gamma("0.5"),
    formula("exp(-log(x)^2/8)/x"): lognormal(2),
    formula("exp(-sqrt(x))"): lambda a: 2 / a**2,
    formula("exp(x)/(1+exp(x))^2", "-600, 600"): lambda a: (
        2 * mp.betainc(a, a, 1 / (1 + mp.exp(600)), 0.5)
    ),
    formula("1-tanh(x)"): on_half_line(lambda x: 2 * exp(-2 * x) / (1 + exp(-2 * x))),
    formula("exp(-x)*(1-tanh(x))"): on_half_line(lambda x: 2 * exp(-3 * x) / (1 + exp(-2 * x))),
    formula("x^(-1.5)*exp(-1/(2*x))"): lambda a: (
        inf if a <= mpf(2) / 3 else mp.gamma(1.5 * a - 1) * (a / 2) ** (1 - 1.5 * a)
    ),
    formula("(x < 30)*exp(-x)"): gamma(1, 0, 30),
    formula("1+1e-100/sqrt(x)", "0, 1"): lambda a: inf if a >= 2 else mpf(1),
    "{type: beta, a: 0.5, b: 0.5, truncate: [0.2, 1]}": beta(0.5, 0.5, mpf("0.8")),
    formula("max(0, 1-x^2)", "-2, 3"): lambda a: mp.beta(0.5, a + 1),
    formula("abs(x-0.5)^-0.2", "0, 1"): lambda a: (
        inf if a >= 5 else 2 * mpf(0.5) ** (1 - a / 5) / (1 - a / 5)
    ),
    formula("exp(-x)+1e-45*exp(-x/1e45)"): on_half_line(
        lambda x: exp(-x) + exp(-x / mpf("1e45")) / mpf("1e45")
    ),
    formula("exp(-x)+1e-30/(1+x^2)"): on_half_line(
        lambda x: exp(-x) + mpf("1e-30") / (1 + x * x), 0.5
    ),
    mixture("normal", CAUCHY): times(2, on_half_line(lambda x: phi(x) + cauchy(x), 0.5)),
    mixture("normal", CAUCHY, "1e-20"): times(
        2, on_half_line(lambda x: phi(x) + mpf("1e-20") * cauchy(x), 0.5)
    ),
    mixture("normal", "{type: normal, sd: 1e-9}", "1e-3"): times(
        2, on_half_line(lambda x: phi(x) + phi(x, mpf("1e-9")) / 1000)
    ),
    mixture("normal", "{type: normal, mean: 1e4}"): times(2, normal(-inf, inf)),
    mixture("exponential", "{type: gamma, shape: 0.5}", "1e-12"): on_half_line(
        lambda x: exp(-x) * (1 + mpf("1e-12") / mp.sqrt(mp.pi * x)), 0, 2
    ),
    mixture(*["{type: student_t, df: 1, dimension: 2}"] * 2): lambda a: 4 * half_t(1)(a) ** 2,
    "{type: zipf, size: 50, exponent: 3}": lambda a: mp.fsum(
        mpf(k) ** (-3 * a) for k in range(1, 51)
    ),
    "{type: categorical, probabilities: [1, 1e-200], dimension: 2}": lambda a: (
        (1 + mpf("1e-200") ** a) ** 2
    ),
}


def entropy(integral, total, order):
    a = mpf(order) if order != "1" else 1 + mpf("1e-15")
    own = integral(a)
    if own == inf:
        return "inf" if a < 1 else "-inf"
    return mp.nstr(mp.re(mp.log(own) - a * mp.log(total)) / (1 - a), 13)


lines = ["# Written by make_truths.py.", f"orders: [{', '.join(ORDERS)}]", "laws:"]
for law, integral in LAWS.items():
    total = integral(mpf(1))
    values = ", ".join(entropy(integral, total, order) for order in ORDERS)
    lines += [f"  - law: {law}", f"    entropies: [{values}]"]
Path(__file__).with_name("truths.yaml").write_text("\n".join(lines) + "\n")
