//! Blocks, branches, loops and jumps.

use super::expressions::build;
use super::{Exit, Infer, binding, read, unit};
use crate::refusal::{At, Result};
use crate::tree::{Arm, Expr, ExprKind, Label, Pat, PatKind, Stmt};
use crate::ty::{Con, Ty};
use sanuki_source::Origin;

impl Infer<'_, '_> {
    /// A block without a last expression is `()` or never ends, so it may have any type.
    pub(super) fn block(&mut self, block: &syn::Block, ty: &Ty) -> Result<Expr> {
        let items = block.stmts.iter().filter_map(|stmt| match stmt {
            syn::Stmt::Item(item) => Some(item.clone()),
            _ => None,
        });
        let (items, module): (Vec<_>, _) = (items.collect(), self.scope.module);
        if !items.is_empty() {
            self.scope.module =
                self.program.sources.add_scope(Origin { module, file: self.scope.file }, items);
        }
        let kind = self.scoped(|infer| {
            let (mut statements, mut last) = (Vec::new(), None);
            let written: Vec<&syn::Stmt> =
                block.stmts.iter().filter(|stmt| infer.is_built(stmt)).collect();
            for (position, stmt) in written.iter().enumerate() {
                let is_last = position + 1 == written.len();
                match stmt {
                    syn::Stmt::Local(local) => statements.push(infer.declaration(local)?),
                    syn::Stmt::Expr(expr, None) if is_last => {
                        last = Some(Box::new(infer.coerced(expr, ty)?))
                    }
                    syn::Stmt::Expr(expr, _) => statements.push(Stmt::Expr(infer.expr(expr)?)),
                    syn::Stmt::Macro(call) if is_last && call.semi_token.is_none() => {
                        let value = infer.macro_call(&call.mac, ty)?;
                        last = Some(Box::new(infer.coerce(value, ty)?));
                    }
                    syn::Stmt::Macro(call) => {
                        statements.push(Stmt::Expr(infer.macro_call(&call.mac, &Ty::unit())?))
                    }
                    syn::Stmt::Item(_) => {}
                }
            }
            Ok(ExprKind::Block(statements, last))
        });
        self.scope.module = module;
        Ok(kind?.typed(ty.clone(), self.at(block.brace_token.span.open())))
    }

    /// Whether a statement is code, and no `cfg` leaves it out.
    fn is_built(&self, stmt: &syn::Stmt) -> bool {
        use syn::Expr::*;
        let attrs = match stmt {
            syn::Stmt::Item(_) => return false,
            syn::Stmt::Local(syn::Local { attrs, .. })
            | syn::Stmt::Macro(syn::StmtMacro { attrs, .. }) => attrs,
            syn::Stmt::Expr(expr, _) => match expr {
                Block(syn::ExprBlock { attrs, .. })
                | Call(syn::ExprCall { attrs, .. })
                | ForLoop(syn::ExprForLoop { attrs, .. })
                | If(syn::ExprIf { attrs, .. })
                | Loop(syn::ExprLoop { attrs, .. })
                | Macro(syn::ExprMacro { attrs, .. })
                | Match(syn::ExprMatch { attrs, .. })
                | MethodCall(syn::ExprMethodCall { attrs, .. })
                | Return(syn::ExprReturn { attrs, .. })
                | Break(syn::ExprBreak { attrs, .. })
                | Continue(syn::ExprContinue { attrs, .. })
                | While(syn::ExprWhile { attrs, .. }) => attrs,
                _ => return true,
            },
        };
        self.is_configured(attrs)
    }

    pub(super) fn is_configured(&self, attrs: &[syn::Attribute]) -> bool {
        attrs.is_empty() || self.program.sources.configure(self.scope.module, &mut attrs.to_vec())
    }

    fn declaration(&mut self, local: &syn::Local) -> Result<Stmt> {
        let (pattern, ty) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, self.written(&typed.ty)?),
            pattern => (pattern, self.unknown()),
        };
        let value = local.init.as_ref().map(|init| self.coerced(&init.expr, &ty)).transpose()?;
        let otherwise = local
            .init
            .as_ref()
            .and_then(|init| init.diverge.as_ref())
            .map(|(_, block)| self.expr(block))
            .transpose()?;
        Ok(Stmt::Let { pattern: self.pattern(pattern, &ty)?, value, otherwise })
    }

    fn with_exit(
        &mut self,
        name: Option<&syn::Label>,
        is_loop: bool,
        ty: &Ty,
        inside: impl FnOnce(&mut Self, Label) -> Result<Expr>,
    ) -> Result<(Label, Box<Expr>)> {
        let label = Label(self.next_number());
        self.exits.push(Exit {
            label,
            name: name.map(|label| label.name.clone()),
            is_loop,
            ty: ty.clone(),
        });
        self.depth += usize::from(is_loop);
        let inside = inside(self, label);
        self.depth -= usize::from(is_loop);
        self.exits.pop();
        Ok((label, Box::new(inside?)))
    }

    pub(super) fn labelled_block(&mut self, block: &syn::ExprBlock, ty: &Ty) -> Result<Expr> {
        let Some(name) = &block.label else { return self.block(&block.block, ty) };
        let (label, inside) =
            self.with_exit(Some(name), false, ty, |infer, _| infer.block(&block.block, ty))?;
        Ok(ExprKind::Labelled(label, inside).typed(ty.clone(), self.at(name.name.apostrophe)))
    }

    pub(super) fn test(&mut self, test: &syn::ExprLet) -> Result<Expr> {
        let value = self.expr(&test.expr)?;
        let pattern = self.pattern(&test.pat, &value.ty)?;
        Ok(ExprKind::Let(Box::new(pattern), Box::new(value))
            .typed(Con::Bool, self.at(test.let_token.span)))
    }

    pub(super) fn branch(&mut self, branch: &syn::ExprIf, ty: &Ty) -> Result<Expr> {
        let (condition, then) = self.scoped(|infer| {
            Ok((infer.condition(&branch.cond)?, infer.block(&branch.then_branch, ty)?))
        })?;
        let otherwise = branch
            .else_branch
            .as_ref()
            .map(|(_, otherwise)| self.coerced(otherwise, ty).map(Box::new))
            .transpose()?;
        Ok(ExprKind::If(Box::new(condition), Box::new(then), otherwise)
            .typed(ty.clone(), self.at(branch.if_token.span)))
    }

    pub(super) fn choice(&mut self, choice: &syn::ExprMatch, ty: &Ty) -> Result<Expr> {
        let subject = self.expr(&choice.expr)?;
        let mut arms = Vec::new();
        for arm in &choice.arms {
            if self.is_configured(&arm.attrs) {
                arms.push(self.arm(&arm.pat, &subject.ty, |infer| infer.coerced(&arm.body, ty))?);
            }
        }
        Ok(ExprKind::Match(Box::new(subject), arms)
            .typed(ty.clone(), self.at(choice.match_token.span)))
    }

    pub(super) fn arm(
        &mut self,
        pattern: &syn::Pat,
        subject: &Ty,
        value: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Arm> {
        let (pattern, guard) = match pattern {
            syn::Pat::Guard(guarded) => (&*guarded.pat, Some(&guarded.guard)),
            pattern => (pattern, None),
        };
        self.scoped(|infer| {
            let pattern = infer.pattern(pattern, subject)?;
            let guard = guard.map(|guard| infer.condition(guard)).transpose()?;
            Ok(Arm { pattern, guard, value: value(infer)? })
        })
    }

    pub(super) fn endless_loop(&mut self, looped: &syn::ExprLoop, ty: &Ty) -> Result<Expr> {
        let (label, body) = self.with_exit(looped.label.as_ref(), true, ty, |infer, _| {
            infer.block(&looped.body, &Ty::unit())
        })?;
        Ok(ExprKind::Loop(label, body).typed(ty.clone(), self.at(looped.loop_token.span)))
    }

    pub(super) fn while_loop(&mut self, looped: &syn::ExprWhile) -> Result<Expr> {
        let (at, ty) = (self.at(looped.while_token.span), Ty::unit());
        let (label, body) = self.with_exit(looped.label.as_ref(), true, &ty, |infer, label| {
            let (condition, body) = infer.scoped(|infer| {
                Ok((infer.condition(&looped.cond)?, infer.block(&looped.body, &ty)?))
            })?;
            let leave = ExprKind::Break(label, Box::new(unit(at))).typed(Con::Tuple, at);
            let stay = ExprKind::If(Box::new(condition), Box::new(unit(at)), Some(Box::new(leave)))
                .typed(Con::Tuple, at);
            Ok(ExprKind::Block(vec![Stmt::Expr(stay)], Some(Box::new(body))).typed(Con::Tuple, at))
        })?;
        Ok(ExprKind::Loop(label, body).typed(ty, at))
    }

    pub(super) fn for_loop(&mut self, looped: &syn::ExprForLoop) -> Result<Expr> {
        let (items, ty) = (self.expr(&looped.expr)?, Ty::unit());
        let items = self.iterator(items)?;
        self.scoped(|infer| {
            let pattern = infer.pattern(&looped.pat, items.ty.inner())?;
            let (label, body) = infer.with_exit(looped.label.as_ref(), true, &ty, |infer, _| {
                infer.block(&looped.body, &ty)
            })?;
            Ok(ExprKind::For(label, Box::new(pattern), Box::new(items), body)
                .typed(ty, infer.at(looped.for_token.span)))
        })
    }

    fn exit(&self, name: Option<&syn::Lifetime>, at: At) -> Result<(Label, Ty)> {
        let found = self
            .exits
            .iter()
            .rfind(|exit| if name.is_some() { exit.name.as_ref() == name } else { exit.is_loop });
        found
            .map(|exit| (exit.label, exit.ty.clone()))
            .ok_or_else(|| at.refusal("there is no such loop here", "move this into one"))
    }

    fn carried(&mut self, value: Option<&syn::Expr>, ty: &Ty, at: At) -> Result<Box<Expr>> {
        Ok(Box::new(match value {
            Some(value) => self.coerced(value, ty)?,
            None => self.coerce(unit(at), ty)?,
        }))
    }

    pub(super) fn break_out(&mut self, jump: &syn::ExprBreak) -> Result<Expr> {
        let at = self.at(jump.break_token.span);
        let (label, ty) = self.exit(jump.label.as_ref(), at)?;
        Ok(ExprKind::Break(label, self.carried(jump.expr.as_deref(), &ty, at)?)
            .typed(self.unknown(), at))
    }

    pub(super) fn continue_loop(&mut self, jump: &syn::ExprContinue) -> Result<Expr> {
        let at = self.at(jump.continue_token.span);
        Ok(ExprKind::Continue(self.exit(jump.label.as_ref(), at)?.0).typed(self.unknown(), at))
    }

    pub(super) fn return_value(&mut self, jump: &syn::ExprReturn) -> Result<Expr> {
        let (at, ty) = (self.at(jump.return_token.span), self.result.clone());
        Ok(ExprKind::Return(self.carried(jump.expr.as_deref(), &ty, at)?).typed(self.unknown(), at))
    }

    /// `value?`, as `let Some(it) = value else { return None }` and then `it`.
    pub(super) fn attempt(&mut self, attempt: &syn::ExprTry) -> Result<Expr> {
        let (subject, at) = (self.expr(&attempt.expr)?, self.at(attempt.question_token.span));
        let (con, ty) = (self.known(&subject.ty, at)?, subject.ty.unshared().clone());
        let (success, failure) = match con {
            con if con == self.program.library_type("Option") => (1, 0),
            con if con == self.program.library_type("Result") => (0, 1),
            _ => {
                return at
                    .refuse("`?` can be exported on an `Option` or a `Result`", "use `match`");
            }
        };
        let mut returned = ty.arguments().to_vec();
        returned[0] = self.unknown();
        let returned = Ty::new(con, returned);
        if !returned.unify(&self.result) {
            return at.refuse(
                "`?` cannot convert an error in the export",
                "convert it first, with `map_err` or `ok`",
            );
        }
        let mut arms = Vec::new();
        for variant in [failure, success] {
            let locals: Vec<_> =
                self.field_types(&ty, variant)?.into_iter().map(|ty| self.hidden("", ty)).collect();
            let mut fields: Vec<Expr> = locals.iter().map(|local| read(local, at)).collect();
            let value = match variant == success {
                true => fields.remove(0),
                false => ExprKind::Return(Box::new(build(variant, fields, returned.clone(), at)))
                    .typed(ty.inner().clone(), at),
            };
            let pattern = Pat {
                kind: PatKind::Fields(variant, locals.iter().map(binding).enumerate().collect()),
                ty: ty.clone(),
            };
            arms.push(Arm { pattern, guard: None, value });
        }
        Ok(ExprKind::Match(Box::new(subject), arms).typed(ty.inner().clone(), at))
    }
}
