//! Literals, each of exactly its type.

use super::Site;
use super::types::keyword;
use super::words::{is_identifier, spellable};
use crate::ir::{Base, Expr, Literal, Op, Type};
use crate::ty::Int;
use std::fmt::Write;

/// Text as it stands between C#'s quotes. Only what is plainly visible stays as it is.
pub(super) fn escape(text: &str, quote: char) -> String {
    // Long tables of characters are no use to a reader, and editors reorder some of them.
    let keeps_letters = text.len() < 400;
    let mut escaped = String::new();
    for symbol in text.chars() {
        match symbol {
            '\n' => escaped += "\\n",
            '\t' => escaped += "\\t",
            '\\' => escaped += "\\\\",
            _ if symbol == quote => escaped.extend(['\\', quote]),
            ' '..='~' => escaped.push(symbol),
            _ if keeps_letters
                && (symbol.is_alphanumeric()
                    || matches!(symbol, '\u{3001}'..='\u{3011}' | '\u{ff01}'..='\u{ff5e}')) =>
            {
                escaped.push(symbol)
            }
            _ => symbol
                .encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(escaped, "\\u{unit:04X}")),
        }
    }
    escaped
}

pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text, '"'))
}

/// A variant's name in C#.
pub(super) fn variant_name(name: &str) -> String {
    let name = spellable(name, "Case");
    if is_identifier(&name) { name } else { format!("@{name}") }
}

impl Site<'_, '_, '_> {
    /// Where C# converts a constant by itself, `is_converted`, it needs no cast.
    pub(super) fn literal(&self, literal: &Literal, ty: Type, is_converted: bool) -> String {
        match (literal, ty.base) {
            (Literal::Bool(value), _) => value.to_string(),
            (Literal::Text(text), _) => quote(text),
            (Literal::Char(symbol), _) if is_converted && symbol.len_utf16() == 1 => {
                format!("'{}'", escape(&symbol.to_string(), '\''))
            }
            (Literal::Char(symbol), _) if symbol.is_ascii_graphic() => {
                format!("(int)'{}'", escape(&symbol.to_string(), '\''))
            }
            (Literal::Char(symbol), _) => format!("0x{:X}", u32::from(*symbol)),
            (Literal::Int(value), Base::Int(int)) => integer(*value, int, is_converted, false),
            (Literal::Int(value), _) => format!("({}){value}", self.ty(ty)),
            (Literal::Float(bits), _) => self.float(f64::from_bits(*bits), ty),
            (Literal::Variant(variant), Base::Enum(item)) => format!(
                "{}.{}",
                self.ty(ty),
                variant_name(&self.naming.module.enums[&item].variants[*variant].name)
            ),
            (Literal::Unset, _) if let Op::Literal(zero) = Expr::zero(ty).op => {
                self.literal(&zero, ty, is_converted)
            }
            _ if ty.is_nullable() && is_converted => "null".to_owned(),
            _ if ty.is_nullable() => format!("({})null", self.ty(ty)),
            _ => format!("default({})", self.ty(ty)),
        }
    }

    fn float(&self, value: f64, ty: Type) -> String {
        let (name, is_single) = (self.ty(ty), ty.base == Base::Float);
        match value {
            _ if value.is_nan() => format!("{name}.NaN"),
            f64::INFINITY => format!("{name}.PositiveInfinity"),
            f64::NEG_INFINITY => format!("{name}.NegativeInfinity"),
            // UdonSharp can give the two zeros one slot.
            0.0 if value.is_sign_negative() && is_single => {
                format!("{}.Int32BitsToSingle(int.MinValue)", self.named("System.BitConverter"))
            }
            0.0 if value.is_sign_negative() => {
                format!("{}.Int64BitsToDouble(long.MinValue)", self.named("System.BitConverter"))
            }
            _ if is_single => format!("{}f", format!("{:?}", value as f32).trim_end_matches(".0")),
            _ => format!("{value:?}"),
        }
    }
}

pub(super) fn integer(value: i128, int: Int, is_converted: bool, is_mask: bool) -> String {
    let (least, most) = Type::int(int).limits().unwrap_or_default();
    let digits = if is_mask && value > 9 { format!("0x{value:X}") } else { value.to_string() };
    match int {
        Int::I8 | Int::I16 | Int::U8 | Int::U16 if is_converted => digits,
        Int::I8 | Int::I16 | Int::U8 | Int::U16 => format!("({}){digits}", keyword(int)),
        // The least literals crash UdonSharp.
        _ if value == least && least < 0 => format!("{}.MinValue", keyword(int)),
        _ if value == most && !is_mask => format!("{}.MaxValue", keyword(int)),
        Int::I32 | Int::Size => digits,
        Int::I64 => digits + "L",
        Int::U32 => digits + "u",
        Int::U64 => digits + "UL",
    }
}
