//! Format strings.

use super::Infer;
use crate::refusal::{At, Result};
use crate::tree::{Align, Count, Expr, ExprKind, Piece, Spec, Style};
use crate::ty::{Con, Ty};

/// Splits a format string. `argument` gives the position of one by its name or number, or of the
/// next one for an empty name.
fn parse(mut text: &str, argument: &mut dyn FnMut(&str) -> Option<usize>) -> Option<Vec<Piece>> {
    let (mut pieces, mut plain) = (Vec::new(), String::new());
    while let Some(position) = text.find(['{', '}']) {
        let (brace, rest) = text[position..].split_at(1);
        plain += &text[..position];
        if let Some(rest) = rest.strip_prefix(brace) {
            (plain, text) = (plain + brace, rest);
            continue;
        }
        // A brace can be the fill.
        let fill_end = ["}<", "}^", "}>"].iter().find_map(|fill| {
            rest.split_once(':')
                .filter(|(name, spec)| !name.contains('}') && spec.starts_with(fill))
        });
        let skipped = fill_end.map_or(0, |(name, _)| name.len() + 2);
        let end = skipped + rest[skipped..].find('}').filter(|_| brace == "{")?;
        let (name, spec) = rest[..end].split_once(':').unwrap_or((&rest[..end], ""));
        let spec = parse_spec(spec.trim_end(), argument)?;
        pieces.extend([
            Piece::Text(std::mem::take(&mut plain)),
            Piece::Argument(argument(name.trim())?, spec),
        ]);
        text = &rest[end + 1..];
    }
    pieces.push(Piece::Text(plain + text));
    Some(pieces)
}

fn parse_spec(mut text: &str, argument: &mut dyn FnMut(&str) -> Option<usize>) -> Option<Spec> {
    let align = |symbol: Option<char>| match symbol? {
        '<' => Some(Align::Left),
        '^' => Some(Align::Centre),
        '>' => Some(Align::Right),
        _ => None,
    };
    let mut spec = Spec::default();
    let mut symbols = text.chars();
    match (symbols.next(), align(symbols.next())) {
        (fill, Some(align)) => {
            (spec.fill, spec.align, text) = (fill, Some(align), symbols.as_str())
        }
        (first, None) if align(first).is_some() => (spec.align, text) = (align(first), &text[1..]),
        _ => {}
    }
    let mut skip = |prefix: &str| {
        text.strip_prefix(prefix)
            .filter(|rest| !rest.starts_with('$'))
            .map(|rest| text = rest)
            .is_some()
    };
    (spec.has_plus, spec.pads_with_zeros) = (skip("+"), skip("0"));
    spec.width = parse_count(&mut text, argument);
    if let Some(rest) = text.strip_prefix(".*") {
        (spec.precision, text) = (Some(Count::Argument(argument("")?)), rest);
    } else if let Some(rest) = text.strip_prefix('.') {
        text = rest;
        spec.precision = Some(parse_count(&mut text, argument)?);
    }
    spec.style = match text {
        "" => Style::Display,
        "?" => Style::Debug,
        "x" => Style::LowerHex,
        "X" => Style::UpperHex,
        "b" => Style::Binary,
        _ => return None,
    };
    Some(spec)
}

fn parse_count(text: &mut &str, argument: &mut dyn FnMut(&str) -> Option<usize>) -> Option<Count> {
    if let Some((name, rest)) =
        text.split_once('$').filter(|(name, _)| !name.is_empty() && !name.contains('.'))
    {
        *text = rest;
        return argument(name).map(Count::Argument);
    }
    let (digits, rest) =
        text.split_at(text.find(|symbol: char| !symbol.is_ascii_digit()).unwrap_or(text.len()));
    *text = rest;
    digits.parse::<u16>().ok().map(|count| Count::Fixed(count.into()))
}

impl Infer<'_, '_> {
    /// The arguments of `format!`.
    pub(super) fn format(&mut self, written: &[syn::Expr], at: At) -> Result<Expr> {
        let [syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }), given @ ..] = written
        else {
            return at.refuse(
                "the exporter needs the format string as one literal",
                "write it out in quotes",
            );
        };
        let (mut arguments, mut names) = (Vec::new(), Vec::new());
        for argument in given {
            let (name, value) = match argument {
                syn::Expr::Assign(named) if let syn::Expr::Path(name) = &*named.left => {
                    (name.path.get_ident().map(ToString::to_string), &*named.right)
                }
                value => (None, value),
            };
            names.push(name);
            arguments.push(self.expr(value)?);
        }
        let mut unnamed = 0..;
        let pieces = parse(&text.value(), &mut |name| match name.parse::<usize>() {
            Ok(position) => Some(position).filter(|&position| position < given.len()),
            _ if name.is_empty() => unnamed.next().filter(|&position| position < given.len()),
            _ => names.iter().position(|own| own.as_deref() == Some(name)).or_else(|| {
                names.push(Some(name.to_owned()));
                Some(names.len() - 1)
            }),
        });
        let at = self.at(text.span());
        let unreadable = || {
            at.refusal(
                "this format cannot be exported",
                "use fill, alignment, `+`, `0`, width, precision, and `?`, `x`, `X` or `b`",
            )
        };
        for name in names.iter().skip(given.len()).flatten() {
            let mut name = syn::parse_str::<syn::Ident>(&format!("r#{name}"))
                .or_else(|_| syn::parse_str::<syn::Token![self]>(name).map(Into::into))
                .map_err(|_| unreadable())?;
            name.set_span(text.span());
            arguments.push(self.path(&syn::ExprPath {
                attrs: Vec::new(),
                qself: None,
                path: name.into(),
            })?);
        }
        let pieces = pieces.ok_or_else(unreadable)?;
        for piece in &pieces {
            let Piece::Argument(_, Spec { width, precision, .. }) = piece else { continue };
            for count in [width, precision] {
                if let Some(Count::Argument(position)) = count {
                    arguments[*position].ty.unify(&Ty::size());
                }
            }
        }
        Ok(ExprKind::Format(pieces, arguments.into_iter().map(Expr::dereferenced).collect())
            .typed(Con::Str, at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_or_refused(text in "[{}:<>^+0-9.$*?xbé麺 a]{0,12}") {
            let pieces = parse(&text, &mut |_| Some(0));
            let has_braces = text.contains(['{', '}']);
            prop_assert!(has_braces || pieces.is_some());
        }

        #[test]
        fn a_spec_comes_back_as_it_was_written(fill in any::<char>(), width in 1..999_usize, precision in 0..99_usize, text in "[{}a麺]{0,4}") {
            let escaped = text.replace('{', "{{").replace('}', "}}");
            let pieces = parse(&format!("{escaped}{{:{fill}^+{width}.{precision}}}"), &mut |_| Some(0)).unwrap();
            let [Piece::Text(before), Piece::Argument(0, spec), _] = &pieces[..] else { panic!("not one argument") };
            let (width, precision) = (Some(Count::Fixed(width)), Some(Count::Fixed(precision)));
            prop_assert_eq!(before, &text);
            prop_assert_eq!(*spec, Spec { fill: Some(fill), align: Some(Align::Centre), has_plus: true, width, precision, ..Spec::default() });
        }
    }
}
