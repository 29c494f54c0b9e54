//! Sphinx's ids for C++, which are mangled declarations.
//!
//! Sphinx mangles expressions too. Here a declaration has no id if that needs more of one than a name or a number.

use std::sync::LazyLock;

use regex::Regex;

/// Each type without `signed` or a needless `int`, with its words in alphabetical order, and its code.
#[rustfmt::skip]
const FUNDAMENTAL: &[(&str, &str)] = &[
    ("void", "v"), ("bool", "b"), ("auto", "Da"), ("char", "c"), ("char unsigned", "h"), ("wchar_t", "w"),
    ("char8_t", "Du"), ("char16_t", "Ds"), ("char32_t", "Di"), ("short", "s"), ("short unsigned", "t"), ("", "i"),
    ("unsigned", "j"), ("long", "l"), ("long unsigned", "m"), ("long long", "x"), ("long long unsigned", "y"),
    ("__int64", "x"), ("__int128", "n"), ("__int128 unsigned", "o"), ("float", "f"), ("double", "d"),
    ("double long", "e"),
];

#[rustfmt::skip]
const OPERATORS: &[(&str, &str)] = &[
    ("new", "nw"), ("new[]", "na"), ("delete", "dl"), ("delete[]", "da"), ("~", "co"), ("+", "pl"), ("-", "mi"),
    ("*", "ml"), ("/", "dv"), ("%", "rm"), ("&", "an"), ("|", "or"), ("^", "eo"), ("=", "aS"), ("+=", "pL"),
    ("-=", "mI"), ("*=", "mL"), ("/=", "dV"), ("%=", "rM"), ("&=", "aN"), ("|=", "oR"), ("^=", "eO"), ("<<", "ls"),
    (">>", "rs"), ("<<=", "lS"), (">>=", "rS"), ("==", "eq"), ("!=", "ne"), ("<", "lt"), (">", "gt"), ("<=", "le"),
    (">=", "ge"), ("<=>", "ss"), ("!", "nt"), ("&&", "aa"), ("||", "oo"), ("++", "pp"), ("--", "mm"), (",", "cm"),
    ("->*", "pm"), ("->", "pt"), ("()", "cl"), ("[]", "ix"),
];

/// The words before a type or after a function's parameters that are no part of an id.
#[rustfmt::skip]
const IDLE: &[&str] = &[
    "class", "consteval", "constexpr", "constinit", "enum", "explicit", "extern", "final", "friend", "inline",
    "mutable", "noexcept", "override", "private", "protected", "public", "static", "struct", "thread_local",
    "typename", "union", "virtual", "__attribute__",
];

/// How deeply types may lie within types.
const DEEPEST: usize = 32;

/// The id of what `declaration` declares within `scope`, and the names of its parameters and its template's.
pub fn of<'a>(declaration: &'a str, scope: &str, is_function: bool) -> (Option<String>, Vec<&'a str>) {
    let mut reader = Reader::new(declaration);
    (id(&mut reader, scope, is_function), reader.parameters)
}

fn id(reader: &mut Reader, scope: &str, is_function: bool) -> Option<String> {
    let templates = reader.templates()?;
    let (specified, own_name) = reader.specifiers()?;
    let mut declarator = reader.declarator()?;
    // A constructor, a class or an alias has no type before its name.
    let (mut result, name) = match declarator.name.take() {
        Some(name) => (specified, name),
        None => (String::new(), own_name?),
    };
    let mut parts =
        if name.is_rooted || scope.is_empty() { Vec::new() } else { Reader::new(scope).name()?.parts };
    parts.extend(name.parts);
    let Some((qualifiers, parameters)) = declarator.call.filter(|_| is_function) else {
        return (!is_function).then(|| format!("_CPPv4{templates}{}", nested(&parts, "")));
    };
    if reader.eat("->") {
        result = reader.whole_type()?;
    }
    let result = if templates.is_empty() { String::new() } else { declarator.before + &result };
    matches!(reader.peek(), "" | "=" | ";")
        .then(|| format!("_CPPv4{templates}{}{result}{parameters}", nested(&parts, &qualifiers)))
}

fn nested(parts: &[String], qualifiers: &str) -> String {
    match parts {
        [only] if qualifiers.is_empty() => only.clone(),
        _ => format!("N{qualifiers}{}E", parts.concat()),
    }
}

/// The codes of the parts of a qualified name.
struct Name {
    parts: Vec<String>,
    is_rooted: bool,
}

/// What follows a type: pointers, a name, and bounds or parameters.
#[derive(Default)]
struct Declarator {
    name: Option<Name>,
    /// The codes that stand before and after the type's.
    before: String,
    after: String,
    /// The codes of a function's qualifiers and of its parameters.
    call: Option<(String, String)>,
}

impl Declarator {
    /// All the codes before and after the type's.
    fn around(self) -> (String, String) {
        match self.call {
            Some((qualifiers, parameters)) => {
                (format!("{qualifiers}F{}", self.before), format!("{}{parameters}E", self.after))
            }
            None => (self.before, self.after),
        }
    }
}

struct Reader<'a> {
    /// The tokens that are left, the next one last.
    tokens: Vec<&'a str>,
    depth: usize,
    parameters: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#""[^"]*"|'[^']*'|::|->|[.]{3}|[~@]?[A-Za-z0-9_]+|[^ ]"#).expect("a valid pattern")
        });
        let mut tokens = Vec::from_iter(TOKEN.find_iter(text).map(|token| token.as_str()));
        tokens.reverse();
        Reader { tokens, depth: 0, parameters: Vec::new() }
    }

    fn ahead(&self, count: usize) -> &'a str {
        self.tokens.iter().rev().nth(count).copied().unwrap_or("")
    }

    fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let found = (self.depth <= DEEPEST).then(|| read(self)).flatten();
        self.depth -= 1;
        found
    }

    /// Passes over a value, up to a comma or a closing bracket that is not its own.
    fn skip_value(&mut self) {
        let mut depth = 0;
        while let Some(token) =
            self.tokens.pop_if(|next| depth > 0 || !matches!(*next, "," | ")" | ">" | "]"))
        {
            depth += i32::from(matches!(token, "(" | "<" | "[" | "{"));
            depth -= i32::from(matches!(token, ")" | ">" | "]" | "}"));
        }
    }

    /// The codes of the items up to `end`. An item's default value has none.
    fn list(&mut self, end: &str, item: fn(&mut Self) -> Option<String>) -> Option<String> {
        let mut codes = String::new();
        while !self.eat(end) {
            codes += &self.deeper(item)?;
            if self.eat("=") {
                self.skip_value();
            }
            (self.eat(",") || self.peek() == end).then_some(())?;
        }
        Some(codes)
    }

    fn templates(&mut self) -> Option<String> {
        let mut codes = String::new();
        while self.eat("template") && self.eat("<") {
            codes += &format!("I{}E", self.list(">", Self::template_parameter)?);
        }
        (self.peek() != "requires").then_some(codes)
    }

    fn template_parameter(&mut self) -> Option<String> {
        let templates = self.templates()?;
        if self.ahead(2) == "::" || !self.eat("typename") && !self.eat("class") {
            return Some(format!("_{}", self.whole_type()?));
        }
        let code = if self.eat("...") { "Dp" } else { "0" };
        self.parameters.extend(self.tokens.pop_if(|next| is_word(next)));
        Some(templates + code)
    }

    fn template_argument(&mut self) -> Option<String> {
        match self.literal() {
            Some(literal) => Some(format!("X{literal}E")),
            None => self.whole_type(),
        }
    }

    fn literal(&mut self) -> Option<String> {
        let value = match self.peek() {
            "true" => "1",
            "false" => "0",
            token => Some(token).filter(|token| token.starts_with(|c: char| c.is_ascii_digit()))?,
        };
        self.tokens.pop();
        Some(format!("L{value}E"))
    }

    fn name(&mut self) -> Option<Name> {
        let mut name = Name { parts: Vec::new(), is_rooted: self.eat("::") };
        while name.parts.is_empty() || self.eat("::") {
            self.eat("template");
            let mut part = match self.tokens.pop_if(|next| is_word(next) && *next != "decltype")? {
                "operator" => self.operator()?,
                "std" => "St".to_owned(),
                word if word.starts_with('~') => "D0".to_owned(),
                word if let Some(word) = word.strip_prefix('@') => format!("Ut{}_{word}", word.len()),
                word => format!("{}{word}", word.len()),
            };
            if self.eat("<") {
                part += &format!("I{}E", self.list(">", Self::template_argument)?);
            }
            name.parts.push(part);
        }
        Some(name)
    }

    fn operator(&mut self) -> Option<String> {
        let spelled = |count| String::from_iter((0..count).map(|at| self.ahead(at)));
        let known = |count| Some((count, OPERATORS.iter().find(|(sign, _)| *sign == spelled(count))?.1));
        let Some((count, code)) = (1..=3).rev().find_map(known) else {
            // A conversion's type ends before the parameters.
            let (code, _) = self.deeper(Self::specifiers)?;
            return Some(format!("cv{}{code}", self.pointers()));
        };
        self.tokens.truncate(self.tokens.len().saturating_sub(count));
        Some(code.to_owned())
    }

    /// Passes over idle words and attributes, and adds to `seen` whether `volatile` and `const` are among them.
    fn qualifiers(&mut self, seen: &mut [bool; 2]) {
        loop {
            match self.peek() {
                "volatile" => seen[0] = true,
                "const" => seen[1] = true,
                "[" if self.ahead(1) == "[" => drop(self.bracketed()),
                "noexcept" | "explicit" | "__attribute__" if self.ahead(1) == "(" => drop(self.bracketed()),
                word if IDLE.contains(&word) => {}
                _ => return,
            }
            self.tokens.pop();
        }
    }

    /// Passes over a token and the brackets that follow it, but for the closing one.
    fn bracketed(&mut self) -> Option<()> {
        let opens_twice = self.tokens.pop()? == "[";
        self.tokens.pop()?;
        self.skip_value();
        while self.eat(",") {
            self.skip_value();
        }
        opens_twice.then(|| self.tokens.pop()).map(drop)
    }

    /// The code of the type at the start of a declaration, and its name unless it is fundamental.
    fn specifiers(&mut self) -> Option<(String, Option<Name>)> {
        let is_fundamental =
            |word: &str| matches!(word, "int" | "signed") || FUNDAMENTAL.iter().any(|(own, _)| *own == word);
        let (mut seen, mut words) = ([false; 2], Vec::new());
        self.qualifiers(&mut seen);
        while let Some(word) = self.tokens.pop_if(|next| is_fundamental(next)) {
            words.push(word);
            self.qualifiers(&mut seen);
        }
        let name = if words.is_empty() { Some(self.name()?) } else { None };
        self.qualifiers(&mut seen);
        words.sort_unstable();
        let code = match &name {
            Some(name) => nested(&name.parts, ""),
            None if words == ["char", "signed"] => "a".to_owned(),
            None => {
                words.retain(|word| !matches!(*word, "int" | "signed"));
                FUNDAMENTAL.iter().find(|(own, _)| *own == words.join(" "))?.1.to_owned()
            }
        };
        Some((qualifier_codes(seen, "K") + &code, name))
    }

    fn pointers(&mut self) -> String {
        let mut codes = String::new();
        while let Some(sign) = self.tokens.pop_if(|next| matches!(*next, "*" | "&" | "...")) {
            let mut seen = [false; 2];
            self.qualifiers(&mut seen);
            let code = [("*", "P"), ("&", "R")].iter().find(|it| it.0 == sign).map_or("Dp", |it| it.1);
            codes.insert_str(0, &format!("{code}{}", qualifier_codes(seen, "C")));
        }
        codes
    }

    fn declarator(&mut self) -> Option<Declarator> {
        let pointers = self.pointers();
        let mut declarator = Declarator::default();
        if self.peek() == "(" && matches!(self.ahead(1), "*" | "&") {
            self.eat("(");
            declarator = self.deeper(Self::declarator).filter(|_| self.eat(")"))?;
            let (before, after) = self.deeper(Self::declarator)?.around();
            (declarator.before, declarator.after) = (declarator.before + &before, after + &declarator.after);
        } else if is_word(self.peek()) || self.peek() == "::" {
            self.parameters.extend((self.depth > 0).then_some(self.peek()));
            declarator.name = Some(self.name()?);
        }
        while self.eat("[") {
            declarator.before +=
                &format!("A{}_", self.list("]", |it| it.literal().or_else(|| it.whole_type()))?);
        }
        if self.eat("(") {
            let parameter =
                |it: &mut Self| if it.eat("...") { Some("z".to_owned()) } else { it.whole_type() };
            let (parameters, mut seen) = (self.list(")", parameter)?, [false; 2]);
            self.qualifiers(&mut seen);
            let reference = ["", "R", "O"][usize::from(self.eat("&")) + usize::from(self.eat("&"))];
            self.qualifiers(&mut seen);
            let parameters = if parameters.is_empty() { "v".to_owned() } else { parameters };
            declarator.call = Some((qualifier_codes(seen, "K") + reference, parameters));
        }
        declarator.before += &pointers;
        Some(declarator)
    }

    fn whole_type(&mut self) -> Option<String> {
        let (code, _) = self.specifiers()?;
        let (before, after) = self.declarator()?.around();
        Some(before + &code + &after)
    }
}

fn is_word(token: &str) -> bool {
    token.trim_start_matches(['~', '@']).starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

fn qualifier_codes([is_volatile, is_const]: [bool; 2], constant: &str) -> String {
    [if is_volatile { "V" } else { "" }, if is_const { constant } else { "" }].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_mutation::mutate;

    /// Declarations within `ld`, with the ids that Sphinx 9 gives them.
    const FUNCTIONS: &[(&str, &str)] = &[
        ("explicit File(const char *const path, long unsigned int size = f(1, 2))", "N2ld4FileEPCKcm"),
        ("virtual File::~File() noexcept(true) = default", "N2ld4FileD0Ev"),
        (
            "[[nodiscard]] static signed char sum(int rows[4], void (*each)(int &), ...)",
            "N2ld3sumEAL4E_iPFvRiEz",
        ),
        (
            "template <class T, typename... Rest> const T *get(Rest &&... rest) const &&",
            "I0DpENKO2ld3getEPK1TDpRR4Rest",
        ),
        (
            "template <template <class> class Box, size_t N = 2> auto pack(std::array<Box<int>, 3> all) -> bool",
            "II0E0_6size_tEN2ld4packEbNSt5arrayI3BoxIiEXL3EEEE",
        ),
        ("Addr &operator<<=(unsigned bits)", "N2ldlSEj"),
        ("bool operator()(std::function<void(short)> visit) volatile", "NV2ldclENSt8functionIFvsEEE"),
        ("explicit operator const char *() const", "NK2ldcvPKcEv"),
        ("void *::operator new[](size_t)", "na6size_t"),
    ];

    #[test]
    fn ids_are_those_of_sphinx() {
        for (declaration, id) in FUNCTIONS {
            assert_eq!(of(declaration, "ld", true).0, Some(format!("_CPPv4{id}")), "{declaration}");
        }
        let (class, parameters) =
            of("template <typename T, int... N> Map<T, 2> final : public Base", "ld", false);
        assert_eq!(class.as_deref(), Some("_CPPv4I0_DpiEN2ld3MapI1TXL2EEEE"));
        assert_eq!(parameters, ["T", "N"]);
        for unknown in
            ["void f(Vec<1 + 2>)", "void f(int A::*b)", "template <class T> requires Big<T> void f(T)"]
        {
            assert_eq!(of(unknown, "ld", true).0, None, "{unknown}");
        }
    }

    #[test]
    fn a_damaged_declaration_has_a_plain_id_or_none() {
        let mut random = fastrand::Rng::with_seed(8);
        for (declaration, _) in FUNCTIONS.iter().cycle().take(5000) {
            let id = of(&mutate(&mut random, declaration), "ld", true).0;
            assert!(id.is_none_or(|id| id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')));
        }
        assert_eq!(of(&format!("void f({})", "A<".repeat(100_000)), "", true).0, None);
    }
}
