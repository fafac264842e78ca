//! The standard macros.

use super::{Infer, unit};
use crate::refusal::{At, Result};
use crate::tree::{Arm, Comparison, Expr, ExprKind, Literal, Pat, PatKind};
use crate::ty::{Con, Ty};
use syn::parse::{ParseStream, Parser};
use syn::{Token, punctuated::Punctuated};

impl Infer<'_, '_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro, expected: &Ty) -> Result<Expr> {
        let (at, name) = (
            self.path_at(&call.path),
            call.path.segments[call.path.segments.len() - 1].ident.to_string(),
        );
        let arguments = || {
            self.parse(call, Punctuated::<syn::Expr, Token![,]>::parse_terminated)
                .map(Vec::from_iter)
        };
        match name.as_str() {
            "vec" => self.vec(call, expected, at),
            "matches" => self.matches(call, at),
            "format" => self.format(&arguments()?, at),
            "write" | "writeln" if let [target, text @ ..] = &arguments()?[..] => {
                let target = self.expr(target)?.dereferenced();
                if !target.ty.is(Con::Str) {
                    return at.refuse(
                        "only writing to a `String` can be exported",
                        "give the type a method that returns a `String`",
                    );
                }
                let text = if text.is_empty() { self.text("", at) } else { self.format(text, at)? };
                let end = self.text(if name == "writeln" { "\n" } else { "" }, at);
                self.library_call("write_text", vec![target.borrowed(Con::Mut), text, end], at)
            }
            "panic" => self.panic(&arguments()?, "explicit panic", at),
            "unreachable" => self.panic(&arguments()?, "entered unreachable code", at),
            "todo" | "unimplemented" => self.panic(&arguments()?, "not implemented", at),
            "assert" | "debug_assert" if let [condition, message @ ..] = &arguments()?[..] => {
                let condition = self.condition(condition)?;
                self.assertion(condition, message, call, at)
            }
            "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne"
                if let [left, right, message @ ..] = &arguments()?[..] =>
            {
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                let condition = self.compare(
                    if name.ends_with("eq") { Comparison::Eq } else { Comparison::Ne },
                    left,
                    right,
                    at,
                )?;
                self.assertion(condition, message, call, at)
            }
            "println" | "eprintln" | "print" | "eprint" | "dbg" => {
                at.refuse(format!("Udon has no `{name}!`"), "use `self.log_info(format!(..))`")
            }
            _ => at.refuse(
                format!("the exporter does not expand `{name}!`"),
                "write the code out, or make it a function",
            ),
        }
    }

    fn parse<P: Parser>(&self, call: &syn::Macro, parser: P) -> Result<P::Output> {
        call.parse_body_with(parser).map_err(|error| {
            self.at(error.span()).refusal(error.to_string(), "check the macro's arguments")
        })
    }

    fn vec(&mut self, call: &syn::Macro, expected: &Ty, at: At) -> Result<Expr> {
        let (items, is_repeat) = self.parse(call, |input: ParseStream<'_>| {
            let (mut items, mut is_repeat) = (Vec::<syn::Expr>::new(), false);
            while !input.is_empty() {
                items.push(input.parse()?);
                is_repeat |= input.parse::<Option<Token![;]>>()?.is_some();
                input.parse::<Option<Token![,]>>()?;
            }
            Ok((items, is_repeat))
        })?;
        match &items[..] {
            [value, count] if is_repeat => {
                let arguments = vec![self.expr(value)?, self.expr(count)?];
                self.library_call("filled", arguments, at)
            }
            items => self.list(items.iter(), Con::Dynamic.into(), expected, at),
        }
    }

    fn matches(&mut self, call: &syn::Macro, at: At) -> Result<Expr> {
        let (subject, pattern, guard) = self.parse(call, |input: ParseStream<'_>| {
            let (subject, _): (syn::Expr, Token![,]) = (input.parse()?, input.parse()?);
            let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
            let guard = input
                .parse::<Option<Token![if]>>()?
                .map(|_| input.parse::<syn::Expr>())
                .transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((subject, pattern, guard))
        })?;
        let truth = |value: bool| ExprKind::Literal(Literal::Bool(value)).typed(Con::Bool, at);
        let subject = self.expr(&subject)?;
        let hit = self.arm(&pattern, &subject.ty, |infer| {
            guard.as_ref().map_or(Ok(truth(true)), |guard| infer.condition(guard))
        })?;
        let hit = if guard.is_some() {
            Arm { guard: Some(hit.value), value: truth(true), ..hit }
        } else {
            hit
        };
        let miss = Arm {
            pattern: Pat { kind: PatKind::Any, ty: subject.ty.clone() },
            guard: None,
            value: truth(false),
        };
        Ok(ExprKind::Match(Box::new(subject), vec![hit, miss]).typed(Con::Bool, at))
    }

    fn panic(&mut self, message: &[syn::Expr], otherwise: &str, at: At) -> Result<Expr> {
        let message =
            if message.is_empty() { self.text(otherwise, at) } else { self.format(message, at)? };
        self.library_call("fail", vec![message], at)
    }

    fn assertion(
        &mut self,
        condition: Expr,
        message: &[syn::Expr],
        call: &syn::Macro,
        at: At,
    ) -> Result<Expr> {
        let written = call.delimiter.span().join().source_text().unwrap_or_default();
        let failure = self.panic(
            message,
            &format!(
                "assertion failed: {}",
                written.split_whitespace().collect::<Vec<_>>().join(" ")
            ),
            at,
        )?;
        Ok(ExprKind::If(Box::new(condition), Box::new(unit(at)), Some(Box::new(failure)))
            .typed(Con::Tuple, at))
    }
}
