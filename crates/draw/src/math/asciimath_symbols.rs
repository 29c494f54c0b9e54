//! The words and signs of AsciiMath, with the LaTeX for each.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A symbol's part in the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Constant,
    /// A name such as `sin`, which stays with its argument in a fraction.
    Function,
    /// A symbol that takes one argument, which stands in the LaTeX as `#1`.
    Unary,
    Binary,
    /// A symbol that takes the characters in the next brackets as they are.
    Verbatim,
    Open,
    Close,
    /// `_`, `^` and `/`.
    Infix,
}

/// Each word is `asciimath→latex`, or a name that both share. `∘` separates several spellings.
const TABLE: &[(Role, &str)] = &[
    (
        Role::Constant,
        r"alpha beta gamma Gamma delta Delta epsilon epsi→\epsilon varepsilon zeta eta theta Theta vartheta iota
          kappa lambda Lambda lamda→\lambda Lamda→\Lambda mu nu xi Xi pi Pi rho sigma Sigma tau upsilon phi Phi
          varphi chi psi Psi omega Omega
          *∘cdot→\cdot **∘ast→\ast ***∘star→\star //→/ \\∘backslash→\backslash setminus xx∘times→\times
          |><∘ltimes→\ltimes ><|∘rtimes→\rtimes |><|∘bowtie→\bowtie -:∘div∘divide→\div @∘circ→\circ
          o+∘oplus→\oplus ox∘otimes→\otimes o.∘odot→\odot sum prod ^^∘wedge→\wedge ^^^∘bigwedge→\bigwedge
          vv∘vee→\vee vvv∘bigvee→\bigvee nn∘cap→\cap nnn∘bigcap→\bigcap uu∘cup→\cup uuu∘bigcup→\bigcup
          !=∘ne→\ne :=→\coloneqq lt→< gt→> <=∘lt=∘le∘leq→\le >=∘gt=∘ge∘geq→\ge mlt∘ll→\ll mgt∘gg→\gg
          -<∘prec→\prec >-∘succ→\succ -<=∘preceq→\preceq >-=∘succeq→\succeq in !in∘notin→\notin
          sub∘subset→\subset sup∘supset→\supset sube∘subseteq→\subseteq supe∘supseteq→\supseteq
          -=∘equiv→\equiv ~=∘cong→\cong ~~∘approx→\approx ~∘sim→\sim prop∘propto→\propto
          and→\text{~and~} or→\text{~or~} if→\text{~if~} mod→\bmod not∘neg→\neg =>∘implies→\Rightarrow
          <=>∘iff→\Leftrightarrow AA∘forall→\forall EE∘exists→\exists _|_∘bot→\bot TT∘top→\top
          |--∘vdash→\vdash |==∘models→\models :|:∘mid→\mid
          int oint dx→{dx} dy→{dy} dz→{dz} dt→{dt} del∘partial→\partial grad∘nabla→\nabla +-∘pm→\pm -+∘mp→\mp
          O/∘emptyset→\emptyset oo∘infty→\infty aleph ...∘ldots→\ldots :.∘therefore→\therefore
          :'∘because→\because /_∘angle→\angle /_\∘triangle→\triangle '∘prime→' frown quad qquad cdots vdots
          ddots diamond square |__∘lfloor→\lfloor __|∘rfloor→\rfloor |~∘lceiling→\lceil ~|∘rceiling→\rceil
          CC→\mathbb{C} NN→\mathbb{N} QQ→\mathbb{Q} RR→\mathbb{R} ZZ→\mathbb{Z}
          lim Lim→\operatorname*{Lim} min max dim lub→\operatorname{lub} glb→\operatorname{glb}
          uarr∘uparrow→\uparrow darr∘downarrow→\downarrow rarr∘->∘to∘rightarrow→\to
          >->∘rightarrowtail→\rightarrowtail ->>∘twoheadrightarrow→\twoheadrightarrow
          >->>∘twoheadrightarrowtail→⤖ |->∘mapsto→\mapsto larr∘leftarrow→\leftarrow
          harr∘leftrightarrow→\leftrightarrow rArr∘Rightarrow→\Rightarrow lArr∘Leftarrow→\Leftarrow
          hArr∘Leftrightarrow→\Leftrightarrow &→\& #→\# $→\$ %→\%",
    ),
    (
        Role::Function,
        r"f→f g→g sin cos tan sec csc cot arcsin arccos arctan sinh cosh tanh coth sech→\operatorname{sech}
          csch→\operatorname{csch} exp log ln det gcd lcm→\operatorname{lcm}",
    ),
    (
        Role::Unary,
        r"sqrt→\sqrt{#1} abs→\left|#1\right| norm→\left\|#1\right\| floor→\left\lfloor{#1}\right\rfloor
          ceil→\left\lceil{#1}\right\rceil hat→\hat{#1} bar∘overline→\overline{#1} vec→\vec{#1} dot→\dot{#1}
          ddot→\ddot{#1} tilde→\tilde{#1} overarc∘overparen→\overparen{#1} ul∘underline→\underline{#1}
          ubrace∘underbrace→\underbrace{#1} obrace∘overbrace→\overbrace{#1} cancel→\cancel{#1}
          bb∘mathbf→\mathbf{#1} bbb∘mathbb→\mathbb{#1} cc∘mathcal→\mathcal{#1} tt∘mathtt→\mathtt{#1}
          fr∘mathfrak→\mathfrak{#1} sf∘mathsf→\mathsf{#1} rm∘mathrm→\mathrm{#1}",
    ),
    (
        Role::Binary,
        r"frac→\frac{#1}{#2} root→\sqrt[{#1}]{#2} stackrel∘overset→\overset{#1}{#2} underset→\underset{#1}{#2}",
    ),
    (Role::Verbatim, "text∘mbox→text color→color"),
    (Role::Open, r"(→( [→[ {→\{ (:∘<<∘langle→\langle {:→. |:→|"),
    (Role::Close, r")→) ]→] }→\} :)∘>>∘rangle→\rangle :}→. :|→|"),
    (Role::Infix, "_→_ ^→^ /→/"),
];

/// The longest symbol at the start of `text`: its length, role and LaTeX.
pub(super) fn longest(text: &str) -> Option<(usize, Role, &'static str)> {
    const LONGEST: usize = "twoheadrightarrowtail".len();
    static SYMBOLS: LazyLock<FxHashMap<&str, (Role, String)>> = LazyLock::new(|| all().collect());
    (1..=LONGEST.min(text.len())).rev().find_map(|length| {
        let (role, latex) = SYMBOLS.get(text.get(..length)?)?;
        Some((length, *role, latex.as_str()))
    })
}

pub(super) fn all() -> impl Iterator<Item = (&'static str, (Role, String))> {
    let words =
        TABLE.iter().flat_map(|&(role, words)| words.split_whitespace().map(move |word| (role, word)));
    words.flat_map(|(role, word)| {
        let (names, latex) = word.split_once('→').map_or((word, format!("\\{word}")), |(a, b)| (a, b.into()));
        names.split('∘').map(move |name| (name, (role, latex.clone())))
    })
}
