//! Expressions, with no more brackets than C# and a reader need.

use super::Site;
use super::literals::{escape, integer, quote};
use super::writer::BREAK;
use crate::ir::{Expr, Host, Literal, Native, Op, Segment, Type};
use crate::tree::{Arithmetic, Comparison};
use std::rc::Rc;

/// With more, `string.Format` needs an array, and each of its items is one more extern.
const MAX_HOLES: usize = 3;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Precedence {
    Assignment,
    Select,
    Or,
    And,
    Bitwise,
    Comparison,
    Shift,
    Sum,
    Product,
    Unary,
    Primary,
}

impl Comparison {
    fn symbol(self) -> &'static str {
        match self {
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }
}

impl Site<'_, '_, '_> {
    /// An expression whose own type matters, as an argument's does.
    pub(crate) fn expr(&self, expr: &Expr) -> String {
        self.operand(expr, Precedence::Assignment, false)
    }

    /// An expression that is assigned or returned.
    pub(super) fn converted(&self, expr: &Expr) -> String {
        self.operand(expr, Precedence::Assignment, true)
    }

    pub(super) fn operand(&self, expr: &Expr, least: Precedence, is_converted: bool) -> String {
        match self.spell(expr, is_converted) {
            (text, precedence) if precedence >= least => text,
            (text, _) => format!("({text})"),
        }
    }

    fn list<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>, are_converted: bool) -> String {
        exprs
            .into_iter()
            .map(|expr| self.operand(expr, Precedence::Select, are_converted))
            .collect::<Vec<_>>()
            .join(&format!(",{BREAK}"))
    }

    /// What goes before a member's name: its receiver or its class, unless it is at hand.
    fn prefix(&self, receiver: Option<&Expr>, host: &Host) -> String {
        match receiver {
            Some(Expr { op: Op::This, .. }) => String::new(),
            Some(receiver) => self.operand(receiver, Precedence::Primary, false) + ".",
            None if self.host == Some(host) => String::new(),
            None => self.named(&self.naming.types.hosts[host]) + ".",
        }
    }

    fn spell(&self, expr: &Expr, is_converted: bool) -> (String, Precedence) {
        use Precedence::*;
        let (members, module) = (&self.naming.members, self.naming.module);
        let operand = |position: usize, least: Precedence| {
            self.operand(&expr.operands[position], least, false)
        };
        let text = match &expr.op {
            Op::Literal(literal) => {
                let text = self.literal(literal, expr.ty, is_converted);
                let precedence = if text.starts_with(['-', '(']) { Unary } else { Primary };
                return (text, precedence);
            }
            Op::Const(constant)
                if let Some((_, member)) =
                    members.constants.get(&constant.id).filter(|_| self.host.is_some()) =>
            {
                self.prefix(None, &constant.host) + &member.name
            }
            Op::Const(constant) => return self.spell(&constant.value, is_converted),
            Op::NameOf(method) => {
                let is_at_hand =
                    self.host.is_some_and(|host| members.is_within(host, &module[*method].host));
                format!(
                    "nameof({}{})",
                    if is_at_hand {
                        String::new()
                    } else {
                        self.prefix(None, &module[*method].host)
                    },
                    members.methods[method.0].name
                )
            }
            Op::This => "this".to_owned(),
            Op::Base => "base".to_owned(),
            Op::Var(variable) => self.locals[variable.0].clone(),
            Op::Field(field) if expr.operands.is_empty() => members.fields[field.0].name.clone(),
            Op::Field(field) => format!("{}.{}", operand(0, Primary), members.fields[field.0].name),
            Op::Member(name) => format!("{}.{name}", operand(0, Primary)),
            Op::Index(_) if matches!(expr.operands[0].op, Op::NewArray | Op::ArrayOf) => {
                format!("({})[{}]", operand(0, Primary), operand(1, Select))
            }
            Op::Index(_) => format!("{}[{}]", operand(0, Primary), operand(1, Select)),
            Op::Length => operand(0, Primary) + ".Length",
            Op::Each | Op::Retype | Op::Saturate => {
                return self.spell(&expr.operands[0], is_converted);
            }
            Op::Ref => format!("ref {}", operand(0, Primary)),
            Op::Out => format!("out {}", operand(0, Primary)),
            Op::Not => return (format!("!{}", operand(0, Unary)), Unary),
            Op::Negate => return (format!("-{}", operand(0, Primary)), Unary),
            Op::Complement => return (format!("~{}", operand(0, Unary)), Unary),
            Op::Cast => {
                let is_signed = matches!(expr.operands[0].op, Op::Negate | Op::Literal(_));
                return (
                    format!(
                        "({}){}",
                        self.ty(expr.ty),
                        operand(0, if is_signed { Primary } else { Unary })
                    ),
                    Unary,
                );
            }
            Op::Binary(arithmetic) => {
                return self.binary(*arithmetic, &expr.operands[0], &expr.operands[1]);
            }
            Op::Compare(comparison) => {
                let [left, right] =
                    [0, 1].map(|position| self.operand(&expr.operands[position], Shift, true));
                return (format!("{left} {} {right}", comparison.symbol()), Comparison);
            }
            Op::And | Op::Or => {
                let (symbol, own) = if expr.op == Op::And { ("&&", And) } else { ("||", Or) };
                let [left, right] = [0, 1].map(|position| {
                    operand(
                        position,
                        if expr.operands[position].op == expr.op { own } else { Bitwise },
                    )
                });
                return (format!("{left}{BREAK}{symbol} {right}"), own);
            }
            Op::Select => {
                let has_type = expr.ty.is_nullable()
                    && expr.operands[1..].iter().any(|branch| {
                        !matches!(branch.op, Op::Literal(Literal::Default | Literal::Unset))
                    });
                let [then, otherwise] = [(1, Or), (2, Select)].map(|(position, least)| {
                    self.operand(&expr.operands[position], least, has_type)
                });
                return (format!("{}{BREAK}? {then}{BREAK}: {otherwise}", operand(0, Or)), Select);
            }
            Op::ArrayOf if !expr.operands.is_empty() => format!(
                "new {} {{ {} }}",
                self.ty(expr.ty),
                self.list(&expr.operands, expr.ty.base != crate::ir::Base::Object)
            ),
            Op::NewArray | Op::ArrayOf => {
                let length =
                    expr.operands.first().map_or("0".to_owned(), |length| self.expr(length));
                format!(
                    "new {}[{length}]{}",
                    self.ty(Type { rank: 0, ..expr.ty }),
                    "[]".repeat(usize::from(expr.ty.rank) - 1)
                )
            }
            Op::Call(id) => {
                let (method, name) = (&module[*id], &members.methods[id.0].name);
                let (receiver, arguments) = expr.operands.split_at(usize::from(!method.is_static));
                let is_overloaded =
                    method.source.is_some_and(|source| self.naming.program.is_library(source));
                format!(
                    "{}{name}({})",
                    self.prefix(receiver.first(), &method.host),
                    self.list(arguments, !is_overloaded)
                )
            }
            Op::Native(native) => return self.native(native, &expr.operands),
            Op::Format(formats) => return self.format(formats, &expr.operands),
        };
        (text, Primary)
    }

    fn binary(&self, arithmetic: Arithmetic, left: &Expr, right: &Expr) -> (String, Precedence) {
        use Precedence::*;
        let (own, on_left, on_right) = match arithmetic {
            Arithmetic::Mul | Arithmetic::Div | Arithmetic::Rem => (Product, Product, Unary),
            Arithmetic::Add | Arithmetic::Sub => (Sum, Sum, Product),
            Arithmetic::Shl | Arithmetic::Shr => (Shift, Unary, Unary),
            _ => (Bitwise, if left.op == Op::Binary(arithmetic) { Bitwise } else { Unary }, Unary),
        };
        let right = match (&right.op, right.ty.as_int()) {
            (Op::Literal(Literal::Int(mask @ 0..)), Some(int)) if own == Bitwise => {
                integer(*mask, int, true, true)
            }
            _ => self.operand(right, on_right, true),
        };
        (format!("{} {} {right}", self.operand(left, on_left, true), arithmetic.names().0), own)
    }

    fn native(&self, native: &Native, operands: &[Expr]) -> (String, Precedence) {
        let is_text = |position: usize, wanted: &dyn Fn(&str) -> bool| matches!(native.segments.get(position), Some(Segment::Text(text)) if wanted(text));
        let is_infix = matches!(
            native.segments[..],
            [Segment::Operand(_), Segment::Text(_), Segment::Operand(_)]
        );
        let mut text = String::new();
        for (position, segment) in native.segments.iter().enumerate() {
            let place = |operand: usize| {
                if matches!(operands[operand].op, Op::Ref | Op::Out) {
                    &operands[operand].operands[0]
                } else {
                    &operands[operand]
                }
            };
            text += &match segment {
                Segment::Text(plain) if plain == ", " => format!(",{BREAK}"),
                Segment::Text(plain) => plain.clone(),
                Segment::Type(ty) => self.ty(*ty),
                Segment::Named(name) => self.named(name),
                Segment::Receiver(operand)
                    if operands[*operand].op == Op::This
                        && !is_text(position + 1, &|member| {
                            self.locals.iter().any(|local| local == member)
                        }) =>
                {
                    String::new()
                }
                Segment::Receiver(operand) => {
                    self.operand(place(*operand), Precedence::Primary, false) + "."
                }
                Segment::Operand(operand) => {
                    let is_enclosed = position > 0
                        && is_text(position - 1, &|before| {
                            before.ends_with(['(', ' ']) && !is_infix
                        });
                    let is_assigned =
                        position > 0 && is_text(position - 1, &|before| before.ends_with(" = "));
                    self.operand(
                        place(*operand),
                        if is_enclosed { Precedence::Select } else { Precedence::Primary },
                        is_assigned,
                    )
                }
            };
        }
        let precedence = match () {
            () if is_infix => Precedence::Bitwise,
            () if is_text(0, &|first| first.starts_with(['(', '-'])) => Precedence::Unary,
            () => Precedence::Primary,
        };
        (text, precedence)
    }

    fn format(&self, formats: &[Rc<str>], parts: &[Expr]) -> (String, Precedence) {
        // UdonSharp hands the text to `string.Format`, which would read a brace in it.
        let plain = |part: &Expr| match &part.op {
            Op::Literal(Literal::Text(text)) if !text.contains(['{', '}']) => Some(Rc::clone(text)),
            _ => None,
        };
        let (mut groups, mut holes): (Vec<Vec<(&str, &Expr)>>, _) = (vec![Vec::new()], 0);
        for (format, part) in formats.iter().zip(parts) {
            holes += usize::from(plain(part).is_none());
            if holes > MAX_HOLES {
                holes = 1;
                groups.push(Vec::new());
            }
            groups.last_mut().into_iter().for_each(|group| group.push((format, part)));
        }
        let spell = |group: &Vec<(&str, &Expr)>| match group[..] {
            [(_, only)] if only.ty == Type::STRING => {
                self.operand(only, Precedence::Product, false)
            }
            [("", only)] => self.operand(only, Precedence::Primary, false) + ".ToString()",
            _ => {
                let piece = |(format, part): &(&str, &Expr)| match plain(part) {
                    Some(text) => escape(&text, '"'),
                    None => match self.operand(part, Precedence::Or, false).replace(BREAK, " ") {
                        hole if hole.contains("::") => format!("{{({hole}){format}}}"),
                        hole => format!("{{{hole}{format}}}"),
                    },
                };
                format!("$\"{}\"", group.iter().map(piece).collect::<String>())
            }
        };
        match (&groups[..], parts) {
            (_, [left, right]) if left.ty == Type::STRING && right.ty == Type::STRING => (
                format!(
                    "{}{BREAK}+ {}",
                    self.operand(left, Precedence::Sum, false),
                    self.operand(right, Precedence::Product, false)
                ),
                Precedence::Sum,
            ),
            ([only], _) => (spell(only), Precedence::Primary),
            _ => (
                groups.iter().map(spell).collect::<Vec<_>>().join(&format!("{BREAK}+ ")),
                Precedence::Sum,
            ),
        }
    }

    /// Text for an attribute.
    pub(super) fn sentence(&self, lines: &[String]) -> String {
        quote(
            &lines
                .join("\n")
                .split("\n\n")
                .map(|paragraph| paragraph.replace('\n', " "))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}
