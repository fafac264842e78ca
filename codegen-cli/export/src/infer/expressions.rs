//! Literals, places and constructors, and the way to every other kind of expression.

use super::{Infer, read};
use crate::refusal::{At, Result};
use crate::tree::{Expr, ExprKind, Literal};
use crate::ty::{Con, Int, Ty, Unknown};
use syn::{Lit, Member, RangeLimits, ext::IdentExt, spanned::Spanned};

impl Infer<'_, '_> {
    pub(super) fn expr(&mut self, expr: &syn::Expr) -> Result<Expr> {
        let ty = self.unknown();
        self.coerced(expr, &ty)
    }

    /// An expression in a position whose type is `expected`.
    pub(super) fn coerced(&mut self, expr: &syn::Expr, expected: &Ty) -> Result<Expr> {
        use syn::Expr::*;
        let found = match expr {
            Paren(inner) => return self.coerced(&inner.expr, expected),
            Group(inner) => return self.coerced(&inner.expr, expected),
            // The branches may give a list, which is iterated over once they have joined.
            Block(_) | If(_) | Match(_) | Loop(_) if expected.is(Con::Iter) => self.expr(expr)?,
            Const(inner) => return self.block(&inner.block, expected),
            Block(block) => return self.labelled_block(block, expected),
            If(branch) => return self.branch(branch, expected),
            Match(choice) => return self.choice(choice, expected),
            Loop(endless) => return self.endless_loop(endless, expected),
            Closure(closure) => self.closure(closure, expected)?,
            Reference(reference) if matches!(*reference.expr, Closure(_)) => {
                self.coerced(&reference.expr, expected.bare())?.borrowed(reference_kind(reference))
            }
            Reference(reference) => self.expr(&reference.expr)?.borrowed(reference_kind(reference)),
            Lit(literal) => self.literal(&literal.lit)?,
            Path(path) => self.path(path)?,
            Call(call) => self.call(call, expected)?,
            MethodCall(call) => self.method_call(call)?,
            Macro(call) => self.macro_call(&call.mac, expected)?,
            Field(field) => self.field(field)?,
            Index(index) => self.index(index)?,
            Unary(unary) => self.unary(unary)?,
            Binary(binary) => self.binary(binary)?,
            Assign(assign) => self.assign(assign)?,
            Cast(cast) => self.cast(cast)?,
            Range(range) => self.range(range)?,
            Struct(literal) => self.struct_literal(literal)?,
            Tuple(tuple) => self.tuple(tuple, expected)?,
            Array(array) => {
                let length = Con::Length(array.elems.len()).into();
                self.list(
                    array.elems.iter(),
                    length,
                    expected,
                    self.at(array.bracket_token.span.join()),
                )?
            }
            Repeat(repeat) => self.repeat(repeat, expected)?,
            Let(test) => self.test(test)?,
            While(looped) => self.while_loop(looped)?,
            ForLoop(looped) => self.for_loop(looped)?,
            Break(jump) => self.break_out(jump)?,
            Continue(jump) => self.continue_loop(jump)?,
            Return(jump) => self.return_value(jump)?,
            Try(attempt) => self.attempt(attempt)?,
            Unsafe(block) => {
                return self
                    .at(block.unsafe_token.span)
                    .refuse("Udon has no `unsafe`", "use safe code");
            }
            _ => {
                return self.at(expr.span()).refuse(
                    "this kind of expression cannot be exported",
                    "docs/subset.md lists those that can",
                );
            }
        };
        if found.ty.is_huge() {
            return found
                .at
                .refuse("this value's type has too many parts", "keep the values in a list");
        }
        self.coerce(found, expected)
    }

    pub(super) fn literal(&mut self, literal: &Lit) -> Result<Expr> {
        let at = self.at(literal.span());
        let byte =
            |value: u8| ExprKind::Literal(Literal::Int(value.into())).typed(Con::Int(Int::U8), at);
        let (value, ty) = match literal {
            Lit::Bool(value) => (Literal::Bool(value.value), Con::Bool.into()),
            Lit::Char(value) => (Literal::Char(value.value()), Con::Char.into()),
            Lit::Str(text) => {
                (Literal::Text(text.value().into()), Ty::from(Con::Str).within(Con::Ref))
            }
            Lit::Byte(value) => return Ok(byte(value.value())),
            Lit::ByteStr(bytes) => {
                let items: Vec<Expr> = bytes.value().into_iter().map(byte).collect();
                let ty = Ty::new(
                    Con::List,
                    vec![Con::Int(Int::U8).into(), Con::Length(items.len()).into()],
                );
                return Ok(ExprKind::List(items).typed(ty, at).borrowed(Con::Ref));
            }
            Lit::Int(number)
                if !number.suffix().starts_with('f')
                    && let Ok(value) = number.base10_parse() =>
            {
                (Literal::Int(value), self.suffixed(number.suffix(), Unknown::Int, at)?)
            }
            Lit::Int(number) => (
                Literal::Float(number.base10_digits().to_owned()),
                self.suffixed(number.suffix(), Unknown::Float, at)?,
            ),
            Lit::Float(number) => (
                Literal::Float(number.base10_digits().to_owned()),
                self.suffixed(number.suffix(), Unknown::Float, at)?,
            ),
            _ => return at.refuse("this kind of literal cannot be exported", "use a string"),
        };
        Ok(ExprKind::Literal(value).typed(ty, at))
    }

    fn suffixed(&mut self, suffix: &str, kind: Unknown, at: At) -> Result<Ty> {
        match suffix {
            "" => Ok(self.track(Ty::unknown(kind))),
            name => self.program.path_type(&self.scope, &syn::Ident::new(name, at.span).into(), 1),
        }
    }

    pub(super) fn text(&self, text: &str, at: At) -> Expr {
        ExprKind::Literal(Literal::Text(text.into())).typed(Con::Str, at)
    }

    pub(super) fn variable(&mut self, name: &syn::Ident) -> Option<Expr> {
        self.local(&name.unraw().to_string()).map(|local| read(&local, self.at(name.span())))
    }

    fn field(&mut self, field: &syn::ExprField) -> Result<Expr> {
        let (base, (name, at)) = (self.expr(&field.base)?, self.member(&field.member));
        self.known(&base.ty, at)?;
        let base = base.dereferenced();
        if let Some(class) = base.ty.class() {
            let declaration = self.program.sources.declaration(class);
            if let Some(position) =
                declaration.class.fields.iter().position(|field| field.name.unraw() == name)
            {
                if self.program.sources.schema[class].is_external {
                    return at.refuse(
                        format!("`{name}` is the stand-in's own state, which C# does not have"),
                        "use one of the type's `#[member]` functions, or declare one",
                    );
                }
                return Ok(ExprKind::ClassField(Box::new(base), class, position)
                    .typed(self.program.class_field(class, position)?, at));
            }
        }
        let (position, ty) = self.named_field(&base.ty, 0, &name, at)?;
        Ok(ExprKind::Field(Box::new(base), position).typed(ty, at))
    }

    pub(super) fn member(&self, member: &Member) -> (String, At) {
        match member {
            Member::Named(name) => (name.unraw().to_string(), self.at(name.span())),
            Member::Unnamed(position) => (position.index.to_string(), self.at(position.span)),
        }
    }

    pub(super) fn named_field(
        &mut self,
        ty: &Ty,
        variant: usize,
        name: &str,
        at: At,
    ) -> Result<(usize, Ty)> {
        let found = self
            .program
            .fields(ty, variant)?
            .into_iter()
            .enumerate()
            .find(|(_, (own, _))| own == name);
        let refusal = || {
            at.refusal(
                format!("`{}` has no field `{name}` that can be exported", self.program.spell(ty)),
                "name the field that holds it; the exporter does not follow `Deref`",
            )
        };
        found.map(|(position, (_, ty))| (position, ty)).ok_or_else(refusal)
    }

    fn index(&mut self, indexing: &syn::ExprIndex) -> Result<Expr> {
        let (base, index, at) = (
            self.expr(&indexing.expr)?,
            self.expr(&indexing.index)?,
            self.at(indexing.bracket_token.span.join()),
        );
        let (con, base) = (self.known(&base.ty, at)?, Box::new(base.dereferenced()));
        match (con, index.ty.con()) {
            (Con::List | Con::Str, Some(Con::Adt(_))) => {
                index
                    .ty
                    .arguments()
                    .iter()
                    .try_for_each(|bound| self.unify(bound, &Ty::size(), at))?;
                let ty = if con == Con::List { base.ty.inner().list() } else { base.ty.clone() };
                Ok(ExprKind::Slice(base, Box::new(index)).typed(ty, at))
            }
            (Con::List, _) => {
                let ty = base.ty.inner().clone();
                Ok(ExprKind::Index(base, Box::new(self.coerce(index, &Ty::size())?)).typed(ty, at))
            }
            _ => at.refuse(
                format!("indexing `{}` cannot be exported", self.program.spell(&base.ty)),
                "index a list, or call a method",
            ),
        }
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> Result<Expr> {
        let (value, ty) = (self.expr(&cast.expr)?, self.written(&cast.ty)?);
        if !ty.is_number() && !ty.is(Con::Char) && ty.con().is_some() {
            return Ok(Expr { ty: ty.clone(), ..self.coerce(value, &ty)? });
        }
        // A literal takes the type that it is cast to, if it can.
        let mut operand = &value;
        while let ExprKind::Negate(inner) | ExprKind::Not(inner) = &operand.kind {
            operand = inner;
        }
        if matches!(operand.kind, ExprKind::Literal(_)) && value.ty.con().is_none() {
            value.ty.unify(&if ty.is(Con::Char) { Con::Int(Int::U8).into() } else { ty.clone() });
        }
        Ok(ExprKind::Cast(Box::new(value)).typed(ty, self.at(cast.as_token.span)))
    }

    fn range(&mut self, range: &syn::ExprRange) -> Result<Expr> {
        let is_closed = matches!(range.limits, RangeLimits::Closed(_));
        let name = match (&range.start, &range.end) {
            (Some(_), Some(_)) if is_closed => "RangeInclusive",
            (Some(_), Some(_)) => "Range",
            (Some(_), None) => "RangeFrom",
            (None, Some(_)) if is_closed => "RangeToInclusive",
            (None, Some(_)) => "RangeTo",
            (None, None) => "RangeFull",
        };
        let bound = self.unknown();
        let ends = range
            .start
            .iter()
            .chain(&range.end)
            .map(|end| self.coerced(end, &bound))
            .collect::<Result<Vec<_>>>()?;
        let ty = Ty::new(
            self.program.library_type(name),
            ends.iter().take(1).map(|_| bound.clone()).collect(),
        );
        Ok(build(0, ends, ty, self.at(range.limits.span())))
    }

    fn tuple(&mut self, tuple: &syn::ExprTuple, expected: &Ty) -> Result<Expr> {
        let hints = if expected.is(Con::Tuple) { expected.arguments() } else { &[] };
        let types: Vec<Ty> = (0..tuple.elems.len())
            .map(|position| hints.get(position).cloned().unwrap_or_else(|| self.unknown()))
            .collect();
        let fields = tuple
            .elems
            .iter()
            .zip(&types)
            .map(|(field, ty)| self.coerced(field, ty))
            .collect::<Result<_>>()?;
        Ok(build(0, fields, Ty::new(Con::Tuple, types), self.at(tuple.paren_token.span.join())))
    }

    pub(super) fn list<'e>(
        &mut self,
        items: impl Iterator<Item = &'e syn::Expr>,
        length: Ty,
        expected: &Ty,
        at: At,
    ) -> Result<Expr> {
        let item = if expected.is(Con::List) { expected.inner().clone() } else { self.unknown() };
        let items = items.map(|expr| self.coerced(expr, &item)).collect::<Result<_>>()?;
        Ok(ExprKind::List(items).typed(Ty::new(Con::List, vec![item, length]), at))
    }

    fn repeat(&mut self, repeat: &syn::ExprRepeat, expected: &Ty) -> Result<Expr> {
        const WRITTEN_OUT: usize = 4;
        let (length, at) = (
            self.program.length(&self.scope, &repeat.len)?,
            self.at(repeat.bracket_token.span.join()),
        );
        if let (Some(count @ 1..=WRITTEN_OUT), syn::Expr::Lit(_) | syn::Expr::Path(_)) =
            (length.length(), &*repeat.expr)
        {
            return self.list(std::iter::repeat_n(&*repeat.expr, count), length, expected, at);
        }
        let (value, count) = (self.expr(&repeat.expr)?, self.coerced(&repeat.len, &Ty::size())?);
        let ty = Ty::new(Con::List, vec![value.ty.clone(), length]);
        Ok(Expr { ty, ..self.library_call("filled", vec![value, count], at)? })
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> Result<Expr> {
        let (ty, variant) = self.constructor(literal.qself.as_ref(), &literal.path)?;
        let mut fields = Vec::new();
        for field in &literal.fields {
            let (name, at) = self.member(&field.member);
            let (position, field_ty) = self.named_field(&ty, variant, &name, at)?;
            fields.push((position, self.coerced(&field.expr, &field_ty)?));
        }
        let rest =
            literal.rest.as_ref().map(|rest| self.coerced(rest, &ty).map(Box::new)).transpose()?;
        Ok(ExprKind::Build { variant, fields, rest }
            .typed(ty, self.at(literal.brace_token.span.open())))
    }
}

fn reference_kind(reference: &syn::ExprReference) -> Con {
    if reference.mutability.is_some() { Con::Mut } else { Con::Ref }
}

/// A tuple, a struct or a variant, from all its fields in order.
pub(super) fn build(variant: usize, fields: Vec<Expr>, ty: Ty, at: At) -> Expr {
    ExprKind::Build { variant, fields: fields.into_iter().enumerate().collect(), rest: None }
        .typed(ty, at)
}
