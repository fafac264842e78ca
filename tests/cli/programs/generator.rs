//! Writes random programs in the exportable subset, from the forms in `templates.txt`.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::collections::BTreeMap;
use std::sync::LazyLock;

const INTEGERS: [&str; 8] = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];
const FLOATS: [&str; 2] = ["f32", "f64"];
const OTHERS: [&str; 10] =
    ["i32", "bool", "char", "usize", "String", "String", "Suit", "Cell", "Card", "Shape"];
const TEXTS: [&str; 16] = [
    "",
    "a",
    "42",
    "-7",
    "+200",
    " 5",
    "2.50",
    "1e3",
    "inf",
    "aa b\\tc ",
    "ÀΣ straße",
    "日本語,a",
    "😀é",
    "x\\r\\ny\\n",
    "{0}",
    "4294967296",
];
const CHARS: [char; 10] = ['a', 'Z', '7', ' ', ',', 'é', 'Σ', '語', '😀', '{'];
const NUMBERS: [i64; 14] =
    [0, 1, 2, 3, 7, -1, -2, 100, 127, 255, -128, 65_536, i32::MAX as i64, i64::MIN];
const FRACTIONS: [&str; 10] =
    ["0.0", "-0.0", "0.5", "2.5", "-1.5", "0.125", "0.1", "255.9", "3e9", "-1e20"];

struct Template {
    makes: &'static str,
    allows_effects: bool,
    text: &'static str,
}

static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let lines = include_str!("templates.txt").lines().filter(|line| !line.starts_with('#'));
    let template = |(head, text): (&'static str, _)| Template {
        makes: head.trim_end_matches('!'),
        allows_effects: head.ends_with('!'),
        text,
    };
    lines.filter_map(|line| line.split_once(' ')).map(template).collect()
});

/// The type that each letter in a template stands for.
type Letters = BTreeMap<char, String>;

#[derive(Clone)]
struct Variable {
    name: String,
    ty: String,
    is_mutable: bool,
}

#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    depth: u32,
    /// Whether something may be borrowed here, so that nothing may change or jump.
    is_pure: bool,
    is_method: bool,
    labels: Vec<String>,
    /// What `return` takes.
    result: Option<String>,
}

struct Function {
    name: String,
    parameters: [String; 2],
    result: String,
}

pub struct Generator {
    seed: u64,
    dice: Xoshiro256PlusPlus,
    names: usize,
    functions: Vec<Function>,
}

fn inside<'t>(ty: &'t str, open: &str, close: &str) -> Option<&'t str> {
    ty.strip_prefix(open)?.strip_suffix(close)
}

const WRAPPERS: [(&str, &str); 3] = [("Vec<", ">"), ("Option<", ">"), ("[", ";3]")];

fn is_copy(ty: &str) -> bool {
    !["String", "Vec", "Card", "Shape"].iter().any(|owner| ty.contains(owner))
}

fn unify(pattern: &str, ty: &str, letters: &mut Letters) -> bool {
    if let Ok(letter) = pattern.parse::<char>() {
        let fits = match letter {
            'I' | 'J' => INTEGERS.contains(&ty),
            'S' => INTEGERS[..4].contains(&ty),
            'F' => FLOATS.contains(&ty),
            'O' | 'P' => !FLOATS.iter().any(|float| ty.contains(float)) && !ty.contains(','),
            _ => true,
        };
        return fits && letters.entry(letter).or_insert(ty.to_owned()) == ty;
    }
    let pair = |ty| inside(ty, "(", ")")?.split_once(',');
    if let (Some((a, b)), Some((first, second))) = (pair(pattern), pair(ty)) {
        return unify(a, first, letters) && unify(b, second, letters);
    }
    let mut inner = WRAPPERS
        .iter()
        .filter_map(|(open, close)| inside(pattern, open, close).zip(inside(ty, open, close)));
    inner.next().map_or(pattern == ty, |(pattern, ty)| unify(pattern, ty, letters))
}

/// Code that turns a value into text.
fn show(value: &str, ty: &str) -> String {
    match ty {
        "String" | "char" => format!("{value}.to_string()"),
        "f32" | "f64" => format!("format!(\"{{:.4}}\", {value})"),
        "Card" | "Shape" => format!("{value}.show()"),
        _ if let Some((a, b)) = inside(ty, "(", ")").and_then(|pair| pair.split_once(',')) => {
            format!(
                "({} + \"&\" + &{})",
                show(&format!("{value}.0"), a),
                show(&format!("{value}.1"), b)
            )
        }
        _ if let Some(item) = WRAPPERS.iter().find_map(|(open, close)| inside(ty, open, close)) => {
            format!("{value}.iter().map(|it| {} + \";\").collect::<String>()", show("it", item))
        }
        _ => format!("format!(\"{{:?}}\", {value})"),
    }
}

impl Scope {
    fn declare(&mut self, name: &str, ty: &str, is_mutable: bool) {
        self.variables.retain(|variable| variable.name != name);
        self.variables.push(Variable { name: name.to_owned(), ty: ty.to_owned(), is_mutable });
    }

    /// The macros let no closure use `self` freely.
    fn pure(mut self) -> Self {
        self.variables.retain(|variable| !variable.name.starts_with("self."));
        Self { is_pure: true, ..self }
    }
}

impl Generator {
    /// The behaviour `P<seed>`, which logs what it works out.
    pub fn program(seed: u64) -> String {
        let mut generator = Self {
            seed,
            dice: Xoshiro256PlusPlus::seed_from_u64(seed),
            names: 0,
            functions: Vec::new(),
        };
        let functions: String = (0..generator.roll(3)).map(|_| generator.function()).collect();
        let (field, mut scope) =
            (generator.ty(2), Scope { depth: 4, is_method: true, ..Scope::default() });
        scope.declare("self.kept", &field, true);
        scope.declare("small", "i32", true);
        scope.declare("large", "i32", true);
        let body = generator.block(scope, 7);
        format!(
            "{functions}#[behaviour(sync = none)]\npub struct P{seed} {{ kept: {field}, depth: i32 }}\n#[methods]\nimpl P{seed} {{\n\
             #[overrides]\nfn ts_start(&mut self) {{ for _ in 0..3 {{ self.depth = 0; self.run(); }} }}\n\
             fn note(&mut self, number: i32) -> i32 {{ self.debug_log(number.to_string()); number }}\n\
             fn run(&mut self) {{\nlet (mut small, mut large) = (self.random_range(-3, 9), self.random_range(i32::MIN, i32::MAX));\n{body}}}\n}}\n"
        )
    }

    fn roll(&mut self, options: usize) -> usize {
        (self.dice.next_u64() % options as u64) as usize
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| options[self.roll(options.len())].clone())
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn ty(&mut self, depth: u32) -> String {
        let plain: &[&str] = match self.roll(if depth == 0 { 10 } else { 19 }) {
            0..4 => &INTEGERS,
            4 => &FLOATS,
            5..10 => &OTHERS,
            10..15 => return format!("Vec<{}>", self.ty(depth - 1)),
            15 | 16 => return format!("Option<{}>", self.ty(depth - 1)),
            17 => return format!("[{};3]", self.ty(depth - 1)),
            _ => {
                return format!(
                    "({},{})",
                    self.letter('O', &Scope::default()),
                    self.letter('P', &Scope::default())
                );
            }
        };
        self.pick(plain).unwrap().to_owned()
    }

    /// A type for a letter. Those that variables have, or hold, come up more often.
    fn letter(&mut self, letter: char, scope: &Scope) -> String {
        loop {
            let ty = match self.pick(&scope.variables).filter(|_| self.roll(2) == 0) {
                Some(variable) => WRAPPERS
                    .iter()
                    .find_map(|(open, close)| inside(&variable.ty, open, close))
                    .unwrap_or(&variable.ty)
                    .to_owned(),
                None => self.ty(u32::from(!scope.variables.is_empty())),
            };
            if unify(&letter.to_string(), &ty, &mut Letters::new()) {
                return ty;
            }
        }
    }

    fn function(&mut self) -> String {
        let (name, [first, second], result) =
            (self.name(&format!("f{}_", self.seed)), [self.ty(2), self.ty(1)], self.ty(2));
        let mut scope = Scope { depth: 3, result: Some(result.clone()), ..Scope::default() };
        scope.declare("own", &first, true);
        scope.declare("(*lent)", &second, true);
        let (body, last) = (self.block(scope.clone(), 3), self.value(&result, &scope));
        let text = format!(
            "fn {name}(mut own: {first}, lent: &mut {second}) -> {result} {{\n{body}{last}\n}}\n"
        );
        self.functions.push(Function { name, parameters: [first, second], result });
        text
    }

    fn block(&mut self, mut scope: Scope, length: usize) -> String {
        let mut text = String::new();
        for _ in 0..=self.roll(length) + length / 2 {
            text += &match self.roll(if scope.depth == 0 { 8 } else { 24 }) {
                0..7 => {
                    let (name, ty) = (self.name("v"), self.ty(2));
                    let value = self.value(&ty, &scope);
                    scope.declare(&name, &ty, true);
                    format!("let mut {name}: {ty} = {value};")
                }
                7 if scope.is_method => {
                    let call = self
                        .pick(&["self.run()", "self.invoke(self.callback(Self::run))"])
                        .unwrap();
                    format!("if self.depth < 2 {{ self.depth += 1; {call}; }}")
                }
                8 | 9 if !self.functions.is_empty() => self.call(&mut scope),
                10 if self.roll(4) == 0 => self.form("rarely", &scope).unwrap_or_default(),
                _ => self.form("do", &scope).unwrap_or_default(),
            };
            text.push('\n');
        }
        for Variable { name, ty, .. } in
            scope.variables.iter().rev().take(if scope.is_method { 2 * length } else { 0 })
        {
            text += &format!("{{ let line = {}; self.debug_log(line); }}\n", show(name, ty));
        }
        text
    }

    fn call(&mut self, scope: &mut Scope) -> String {
        let chosen = self.roll(self.functions.len());
        let Function { name, parameters: [first, second], result } = &self.functions[chosen];
        let [function, first, second, result] = [name, first, second, result].map(String::clone);
        let (lent, given, values) = (
            self.name("v"),
            self.name("v"),
            [self.value(&second, scope), self.value(&first, scope)],
        );
        scope.declare(&lent, &second, true);
        scope.declare(&given, &result, true);
        format!(
            "let mut {lent}: {second} = {}; let mut {given} = {function}({}, &mut {lent});",
            values[0], values[1]
        )
    }

    fn value(&mut self, ty: &str, scope: &Scope) -> String {
        let fitting: Vec<&Variable> =
            scope.variables.iter().filter(|variable| variable.ty == ty).collect();
        match (self.roll(8), self.pick(&fitting)) {
            (0, Some(Variable { name, is_mutable: true, .. }))
                if !scope.is_pure && INTEGERS.contains(&ty) =>
            {
                format!("({{ {name} = {name}.wrapping_add(1); {name} }})")
            }
            (1, _) if ty == "i32" && scope.is_method && !scope.is_pure => {
                format!("self.note({})", self.roll(100))
            }
            (roll, Some(Variable { name, .. })) if roll < 4 || scope.depth == 0 => {
                match is_copy(ty) && !name.starts_with('r') {
                    true => format!("({{ {name} }})"),
                    false => format!("{name}.clone()"),
                }
            }
            (roll, _)
                if roll > 0
                    && scope.depth > 0
                    && let Some(value) = self.form(ty, scope) =>
            {
                value
            }
            _ => self.literal(ty, scope),
        }
    }

    fn literal(&mut self, ty: &str, scope: &Scope) -> String {
        let scope = &Scope { depth: 0, ..scope.clone() };
        let numbers: Vec<&Variable> = scope
            .variables
            .iter()
            .filter(|variable| variable.ty == "i32" && !variable.name.starts_with('r'))
            .collect();
        let number = match self.pick(&numbers).filter(|_| self.roll(2) == 0) {
            Some(variable) => format!("({{ {} }})", variable.name),
            None => format!("({}_i64)", self.pick(&NUMBERS).unwrap()),
        };
        match ty {
            _ if INTEGERS.contains(&ty) => format!("({number} as {ty})"),
            "f32" | "f64" if self.roll(3) == 0 => format!("({number} as {ty} / 8.0)"),
            "f32" | "f64" => format!("({}_{ty})", self.pick(&FRACTIONS).unwrap()),
            "usize" => format!("(({number} & 3) as usize)"),
            "bool" => format!("({number} & 1 == 0)"),
            "char" => format!("{:?}", self.pick(&CHARS).unwrap()),
            "String" => format!(
                "[\"{}\", \"{}\"][({number} & 1) as usize].to_string()",
                self.pick(&TEXTS).unwrap(),
                self.pick(&TEXTS).unwrap()
            ),
            "Suit" => {
                format!("[Suit::Spades, Suit::Hearts, Suit::Clubs][({number} & 3) as usize % 3]")
            }
            "Cell" => format!("(Cell {{ pair: [{number} as i16, 4], lit: true }})"),
            "Card" => format!(
                "(Card {{ rank: {number} as i32, name: {}, marks: vec![9] }})",
                self.literal("String", scope)
            ),
            "Shape" if self.roll(3) > 0 => format!("Shape::Dot({number} as i32)"),
            _ if self.roll(6) == 0 => format!("<{ty}>::default()"),
            _ if let Some((a, b)) = inside(ty, "(", ")").and_then(|pair| pair.split_once(',')) => {
                format!("({}, {})", self.value(a, scope), self.value(b, scope))
            }
            _ if let Some(item) = inside(ty, "Option<", ">") => {
                format!("({number} & 3 != 0).then_some({})", self.value(item, scope))
            }
            _ if let Some(item) = inside(ty, "Vec<", ">").or(inside(ty, "[", ";3]")) => {
                let items =
                    [self.literal(item, scope), self.value(item, scope), self.literal(item, scope)]
                        .join(", ");
                format!("{}[{items}]", if ty.starts_with("Vec") { "vec!" } else { "" })
            }
            _ => format!("<{ty}>::default()"),
        }
    }

    /// One of the templates for a type, or for a kind of statement, unless none can be filled in.
    fn form(&mut self, wanted: &str, scope: &Scope) -> Option<String> {
        let is_statement = matches!(wanted, "do" | "rarely");
        // There are so many ways to make any type that they would crowd out a type's own.
        let takes_general = self.roll(3) == 0 && !is_statement;
        let fits = |template: &&Template| {
            unify(template.makes, wanted, &mut Letters::new())
                && matches!(template.makes, "T" | "O") == takes_general
                && !(is_statement && template.makes != wanted)
        };
        let templates: Vec<&Template> = TEMPLATES.iter().filter(fits).collect();
        (0..20).find_map(|_| {
            let (template, mut letters) = (self.pick(&templates)?, Letters::new());
            unify(template.makes, wanted, &mut letters);
            self.fill(template, letters, scope)
        })
    }

    fn fill(&mut self, template: &Template, mut letters: Letters, outer: &Scope) -> Option<String> {
        let (mut pieces, label): (Vec<String>, _) =
            (template.text.split(['«', '»']).map(String::from).collect(), self.name("'l"));
        for hole in pieces.iter_mut().skip(1).step_by(2).filter(|hole| hole.starts_with('&')) {
            let variables = outer.variables.iter().filter(|variable| {
                variable.is_mutable && unify(&hole[1..], &variable.ty, &mut letters.clone())
            });
            let variable = self.pick(&variables.collect::<Vec<_>>())?;
            unify(&hole[1..], &variable.ty, &mut letters);
            *hole = format!("&{}", variable.name);
        }
        for letter in "IJSFOPTU".chars() {
            let ty = self.letter(letter, outer);
            letters.entry(letter).or_insert(ty);
        }
        let spell = |pattern: &str| -> String {
            let is_word = |symbol: char| symbol.is_alphanumeric();
            let words = pattern
                .split_inclusive(|symbol| !is_word(symbol))
                .map(|word| word.split_at(word.trim_end_matches(|symbol| !is_word(symbol)).len()));
            words
                .flat_map(|(word, end)| {
                    [
                        word.parse()
                            .ok()
                            .and_then(|letter| letters.get(&letter))
                            .map_or(word, String::as_str),
                        end,
                    ]
                })
                .collect()
        };

        let mut text = String::new();
        for (position, piece) in pieces.iter().enumerate() {
            if position % 2 == 0 {
                text += &letters.iter().fold(piece.clone(), |piece, (letter, ty)| {
                    piece
                        .replace(&format!("${letter}::"), &format!("<{ty}>::"))
                        .replace(&format!("${letter}"), ty)
                });
                continue;
            }
            let mut scope = Scope { depth: outer.depth.saturating_sub(1), ..outer.clone() };
            if !template.allows_effects || piece.ends_with("|pure") {
                scope = scope.pure();
            }
            // A template's own names hide any others, whether or not this hole may use them.
            scope.variables.retain(|variable| {
                !matches!(&*variable.name, "x" | "y" | "r" | "rr")
                    || !template
                        .text
                        .split(|symbol: char| !symbol.is_alphanumeric())
                        .any(|word| word == variable.name)
            });
            piece
                .split('|')
                .filter_map(|part| part.split_once(':'))
                .for_each(|(name, ty)| scope.declare(name, &spell(ty), false));
            text += &match piece.split('|').next()? {
                "label" => format!("{label}:"),
                "block" => self.block(scope, 2),
                "loop" => {
                    scope.labels.push(label.clone());
                    self.block(scope, 2)
                }
                "jump" => self.jump(&scope),
                place if let Some(name) = place.strip_prefix('&') => name.to_owned(),
                ty => self.value(&spell(ty), &scope),
            };
        }
        Some(text)
    }

    fn jump(&mut self, scope: &Scope) -> String {
        match (self.pick(&scope.labels), self.roll(5)) {
            (Some(label), 0 | 1) => format!("break {label};"),
            (Some(label), 2 | 3) => format!("continue {label};"),
            _ => format!(
                "return {};",
                scope.result.as_ref().map(|ty| self.value(ty, scope)).unwrap_or_default()
            ),
        }
    }
}
