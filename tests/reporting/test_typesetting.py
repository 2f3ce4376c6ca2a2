from xml.etree import ElementTree

import pytest

from conjecture_lab.checking.file import load_file
from conjecture_lab.language.latex import escape_latex, to_latex
from conjecture_lab.language.mathml import to_mathml

FORMULAS = {
    "a - (b - c) = 2a": r"a - (b - c) = 2a",
    "(a + b)*c = a*(-b)": r"(a + b) \cdot c = a \cdot (-b)",
    "(a/b)^2 = (a^b)^c": r"\left(\frac{a}{b}\right)^{2} = (a^{b})^{c}",
    "(-a)^2 = -a^2": r"(-a)^{2} = -a^{2}",
    "a // 2 = (a*b) mod 3": r"\left\lfloor\frac{a}{2}\right\rfloor = (a \cdot b) \bmod 3",
    "a = (a - 1) xor b": r"a = (a - 1) \oplus b",
    "a = 1 or b = 1 and c = 1": r"a = 1 \text{ or } (b = 1 \text{ and } c = 1)",
    "not (a = 1 or b = 1)": r"\neg(a = 1 \text{ or } b = 1)",
    "a ≡ b (mod 2)": r"a \equiv b\text{ }(\text{mod }2)",
    "g(λ', play=misere) != size": r"g_{\text{misère}}(\lambda') \ne \lvert\lambda\rvert",
    "g([(2^a), 1^b]) in {0, 1}": r"g([(2^{a}), 1^{b}]) \in \{0, 1\}",
    "d = 2^k - 2": r"d(\lambda) = 2^{k} - 2 \text{ for some integer } k \ge 0",
    "all(N(μ) for μ in options) iff P": (
        r"(\forall\mu \in \mathrm{options}(\lambda) : \mu \text{ is } \mathrm{N}) \iff "
        r"\lambda \text{ is } \mathrm{P}"
    ),
    "sum(i for i in 1..a) + 1 = b": r"\left(\sum_{i \in \{1, \ldots, a\}}i\right) + 1 = b",
    "a = (1 if b = 2 else 0)": (
        r"a = \begin{cases} {1} & \text{if }b = 2 \\ {0} & \text{otherwise} \end{cases}"
    ),
    "g periodic in a with period 2 from 3": (
        r"g(\lambda) \text{ is periodic in } a \text{ with period } 2 \text{ for } a \ge 3"
    ),
}


def claim(text):
    return load_file({"game": "nim", "shape": "[a, b, c]", "claim": text}).entries[0].claim


@pytest.mark.parametrize(("text", "latex"), FORMULAS.items())
def test_a_formula_has_the_brackets_that_keep_its_meaning(text, latex):
    assert to_latex(claim(text)) == latex


def test_every_claim_of_the_tour_is_well_formed_mathml(request):
    for entry in load_file(request.config.rootpath / "conjectures.yaml").entries:
        root = ElementTree.fromstring(f"<p>{to_mathml(entry.claim).replace('<wbr>', '')}</p>")
        pairs = [n for n in root.iter() if n.tag in ("mfrac", "msup", "msub", "munder")]
        assert len(root) and all(len(node) == 2 for node in pairs), entry.id


def test_text_stays_text_in_latex():
    assert escape_latex(r"\input{a_b} 5% $λ$") == (
        r"\textbackslash{}input\{a\_b\} 5\% \$\ensuremath{\lambda}\$"
    )
