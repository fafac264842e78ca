//! `format!`, with Rust's spelling of each value.

use super::layout::Tag;
use super::{Lower, Part, single};
use crate::ir::{Base, Effects, Expr, Literal, Native, Op, Type};
use crate::refusal::Result;
use crate::tree::{self, Align, Count, Piece, Spec, Style};
use crate::ty::{Con, Int, Ty};
use syn::ext::IdentExt;

/// Texts in a row, each a string or a number with its .NET format.
fn join(parts: impl IntoIterator<Item = (String, Expr)>) -> Expr {
    let (formats, operands): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|(format, part)| (format.into(), part)).unzip();
    Op::Format(formats.into()).on(Type::STRING, operands)
}

pub(super) fn concatenate(parts: impl IntoIterator<Item = Expr>) -> Expr {
    join(parts.into_iter().map(|part| (String::new(), part)))
}

impl Lower<'_, '_> {
    pub(super) fn format(&mut self, pieces: &[Piece], arguments: &[tree::Expr]) -> Result<Expr> {
        let values =
            arguments.iter().map(|argument| self.shared(argument)).collect::<Result<Vec<_>>>()?;
        let mut parts = Vec::new();
        for piece in pieces {
            parts.push(match piece {
                Piece::Text(text) => Expr::text(text),
                Piece::Argument(position, spec) => {
                    self.locate(&arguments[*position]);
                    let [width, precision] =
                        [spec.width, spec.precision].map(|count| match count? {
                            Count::Fixed(count) => Some(Expr::size(count)),
                            Count::Argument(position) => Some(values[position][0].leaf().clone()),
                        });
                    self.formatted(
                        &values[*position],
                        arguments[*position].ty.bare(),
                        spec,
                        width,
                        precision,
                    )?
                }
            });
        }
        Ok(self.temporary(concatenate(parts)))
    }

    fn text_from(
        &mut self,
        name: &str,
        types: &[Ty],
        arguments: impl IntoIterator<Item = Expr>,
    ) -> Result<Expr> {
        Ok(self.call_library(name, types, arguments.into_iter().map(single).collect())?[0]
            .leaf()
            .clone())
    }

    fn formatted(
        &mut self,
        value: &[Part],
        ty: &Ty,
        spec: &Spec,
        width: Option<Expr>,
        precision: Option<Expr>,
    ) -> Result<Expr> {
        let fixed_width = width.as_ref().and_then(Expr::int_value);
        let is_plain = !spec.has_plus && matches!(spec.style, Style::Display | Style::Debug);
        let mut text = match (ty.con(), fixed_width) {
            (Some(Con::Int(int)), Some(width @ 1..=32)) if is_plain && spec.pads_with_zeros => {
                let zeros = |count: i128| "0".repeat(count.max(1) as usize);
                let format = if int.is_signed() {
                    format!(":{};-{}", zeros(width), zeros(width - 1))
                } else {
                    format!(":{}", zeros(width))
                };
                return Ok(join([(format, value[0].leaf().clone())]));
            }
            (Some(Con::Int(_)), Some(width))
                if is_plain
                    && !spec.pads_with_zeros
                    && spec.fill.is_none_or(|fill| fill == ' ')
                    && spec.align != Some(Align::Centre) =>
            {
                return Ok(join([(
                    format!(",{}", if spec.align == Some(Align::Left) { -width } else { width }),
                    value[0].leaf().clone(),
                )]));
            }
            (Some(Con::Int(int)), _) if !matches!(spec.style, Style::Display | Style::Debug) => {
                let unsigned = [Int::U8, Int::U16, Int::U32, Int::U64]
                    .into_iter()
                    .find(|own| own.bits() == int.bits())
                    .unwrap_or(int);
                let bits = self.convert(value[0].leaf().clone(), unsigned);
                match spec.style {
                    Style::Binary => {
                        self.text_from("binary", &[Con::Int(unsigned).into()], [bits])?
                    }
                    style => join([(
                        if style == Style::LowerHex { ":x" } else { ":X" }.to_owned(),
                        bits,
                    )]),
                }
            }
            (Some(Con::F32 | Con::F64), _) if let Some(precision) = precision => {
                let wide = self.temporary(value[0].leaf().clone().cast(Type::of(Base::Double)));
                self.text_from("fixed", &[], [wide, precision])?
            }
            (Some(Con::Str), _)
                if spec.style == Style::Display
                    && let Some(precision) = precision =>
            {
                self.text_from("first_chars", &[], [value[0].leaf().clone(), precision])?
            }
            (Some(Con::List | Con::Tuple | Con::Adt(_)), _) | (Some(Con::Str | Con::Char), _)
                if spec.style != Style::Display
                    && *spec != (Spec { style: Style::Debug, ..Spec::default() }) =>
            {
                return self.refuse(
                    "options beside `?` can be exported for numbers only",
                    "format each part by itself",
                );
            }
            _ => self.display(value, ty, spec.style == Style::Debug)?,
        };
        text = self.temporary(text);
        if spec.has_plus && ty.is_number() {
            text = self.text_from("with_sign", &[], [text])?;
        }
        let Some(width) = width else { return Ok(text) };
        if spec.pads_with_zeros && ty.is_number() {
            return self.text_from("padded_with_zeros", &[], [text, width]);
        }
        // The share of the padding that goes in front, in halves.
        let before =
            match spec.align.unwrap_or(if ty.is_number() { Align::Right } else { Align::Left }) {
                Align::Left => 0,
                Align::Centre => 1,
                Align::Right => 2,
            };
        self.text_from(
            "padded",
            &[],
            [text, width, Expr::text(&spec.fill.unwrap_or(' ').to_string()), Expr::size(before)],
        )
    }

    /// A value as `{}` or `{:?}` writes it.
    pub(super) fn display(&mut self, value: &[Part], ty: &Ty, is_debug: bool) -> Result<Expr> {
        let ty = ty.unshared();
        self.expect_transparent(ty)?;
        let first = || value[0].leaf().clone();
        Ok(match ty.con() {
            Some(Con::Int(_)) => concatenate([first()]),
            Some(Con::Bool) => {
                self.temporary(first().select(Expr::text("true"), Expr::text("false")))
            }
            Some(Con::Str) if !is_debug => first(),
            Some(Con::Char) if !is_debug => {
                match first().int_value().and_then(|code| char::from_u32(code as u32)) {
                    Some(symbol) => Expr::text(&symbol.to_string()),
                    None => self.temporary(
                        Native::parse("text", "char.ConvertFromUtf32($0)", &[], Effects::empty())
                            .exactly(Type::STRING, [first()]),
                    ),
                }
            }
            Some(Con::F32 | Con::F64) => {
                return self.refuse(
                    "Udon's runtimes write a float with different numbers of digits",
                    "give a precision, as in `format!(\"{:.2}\", value)`",
                );
            }
            Some(Con::Str | Con::Char) => {
                return self.refuse(
                    "`{:?}` cannot be exported for text, since it escapes by Unicode's tables",
                    "write `\\\"{}\\\"`",
                );
            }
            Some(Con::Fn) => {
                return self.refuse(
                    "a closure as a pattern cannot be exported",
                    "search for a `char` or a string, or use `chars()`",
                );
            }
            Some(Con::List) if is_debug => {
                self.call_library("debug_list", &ty.arguments()[..1], vec![value.to_vec()])?[0]
                    .leaf()
                    .clone()
            }
            Some(Con::Tuple | Con::Adt(_))
                if is_debug
                    && !self.is_engine_value(ty)?
                    && self.written_impl(ty, "Debug", "fmt").is_none() =>
            {
                self.debug_from(value, ty, 0)?
            }
            _ => {
                return self.refuse(
                    format!("formatting `{}` cannot be exported", self.program.spell(ty)),
                    "give it a method that returns a `String`, or format its parts",
                );
            }
        })
    }

    /// The derived `Debug` of a value that is of this variant or a later one.
    fn debug_from(&mut self, value: &[Part], ty: &Ty, variant: usize) -> Result<Expr> {
        let is_last = self.tag(ty)? == Tag::None || variant + 1 == self.variant_count(ty)?;
        let is_variant = if is_last {
            Literal::Bool(true).typed(Type::BOOL)
        } else {
            self.is_variant(value, ty, variant)?
        };
        let written = |lower: &mut Self| {
            let name = if let Some(Con::Adt(item)) = ty.con() {
                lower.program.adt(item)?.variants[variant].name.unraw().to_string()
            } else {
                String::new()
            };
            let fields = lower.program.fields(ty, variant)?;
            let (open, close) = match &fields[..] {
                [] if !name.is_empty() => ("", ""),
                [(first, _), ..] if first != "0" => (" { ", " }"),
                [_] if name.is_empty() => ("(", ",)"),
                _ => ("(", ")"),
            };
            let mut parts = vec![Expr::text(&(name + open))];
            for (position, (name, field)) in fields.iter().enumerate() {
                let label = format!(
                    "{}{}",
                    if position > 0 { ", " } else { "" },
                    if close == " }" { format!("{name}: ") } else { String::new() }
                );
                let part = lower.project(value, ty, variant, position)?;
                parts.extend([Expr::text(&label), lower.display(&part, field, true)?]);
            }
            Ok(lower.temporary(concatenate(parts.into_iter().chain([Expr::text(close)]))))
        };
        self.choose(is_variant, Type::STRING, written, |lower| {
            lower.debug_from(value, ty, variant + 1)
        })
    }
}
