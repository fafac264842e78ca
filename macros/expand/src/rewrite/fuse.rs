//! Lets statements that use `self` for nothing but fields borrow the struct once.
//!
//! `for x in &self.a { self.n += x; }` becomes `let __self = self._sanuki_fields_mut();` followed by the same
//! loop over `__self`. Nothing is reordered.

use super::uses::is_compound_assignment;
use super::{Rewriter, tokens};
use proc_macro2::Span;
use quote::{ToTokens, quote};
use sanuki_syntax::{FieldKind, Receiver};
use std::cell::Cell;
use syn::visit::Visit;
use syn::{Expr, Ident, Stmt};

impl Rewriter<'_> {
    pub(super) fn fuse(&self, statements: &mut [Stmt]) {
        let only_fields =
            |statement: &Stmt| !self.uses(|scan| scan.visit_stmt(statement)).needs_shadow;
        let is_tangled = |statement: &Stmt| match statement {
            Stmt::Expr(expr, _) => self.is_tangled(expr),
            Stmt::Macro(call) => self.is_tangled(&Expr::Macro(syn::ExprMacro {
                attrs: Vec::new(),
                mac: call.mac.clone(),
            })),
            Stmt::Local(local) => {
                local.init.as_ref().is_some_and(|init| self.is_tangled(&init.expr))
            }
            _ => false,
        };
        for run in statements.split_mut(|statement| !only_fields(statement)) {
            let Some(last) = run.iter().rposition(is_tangled).max(self.last_overlap(run)) else {
                continue;
            };
            // An earlier `let` may hold a borrow of a field that a later statement needs.
            let first = run
                .iter()
                .position(|statement| matches!(statement, Stmt::Local(_)) || is_tangled(statement))
                .unwrap_or(last);
            borrow_once(self, &mut run[first..=last]);
        }
    }

    /// The last statement that uses a field while an earlier `let x = &self.field` may be in the way.
    fn last_overlap(&self, run: &[Stmt]) -> Option<usize> {
        let overlap = |(position, statement): (usize, &Stmt)| {
            let Stmt::Local(syn::Local { pat: syn::Pat::Ident(name), init: Some(init), .. }) =
                statement
            else {
                return None;
            };
            let held = self.uses(|scan| scan.visit_expr(&init.expr));
            if held.mentions == 0 || !(held.writes || matches!(*init.expr, Expr::Reference(_))) {
                return None;
            }
            let name = name.ident.to_string();
            let last_use = run
                .iter()
                .rposition(|later| tokens::mentions(later.to_token_stream(), &name) > 0)?;
            (position + 1..=last_use).rfind(|&later| {
                let uses = self.uses(|scan| scan.visit_stmt(&run[later]));
                uses.writes
                    || (held.writes && uses.mentions > 0 && !matches!(run[later], Stmt::Local(_)))
            })
        };
        run.iter().enumerate().filter_map(overlap).max()
    }

    /// Whether `expr` writes one field while it may have another borrowed.
    pub(super) fn is_tangled(&self, expr: &Expr) -> bool {
        let uses = |expr| self.uses(|scan| scan.visit_expr(expr));
        let head = match expr {
            Expr::ForLoop(expr) => &expr.expr,
            Expr::Match(expr) => &expr.expr,
            Expr::If(syn::ExprIf { cond, .. }) | Expr::While(syn::ExprWhile { cond, .. })
                if binds(cond) =>
            {
                cond
            }
            Expr::If(_) | Expr::While(_) | Expr::Loop(_) | Expr::Block(_) => return false,
            // The right side of these is finished with before the field is borrowed.
            Expr::Assign(assign) if self.field(&assign.left).is_some() => {
                return self.is_tangled(&assign.right);
            }
            Expr::Binary(binary)
                if is_compound_assignment(binary.op)
                    && self.field(&binary.left) == Some(FieldKind::Primitive) =>
            {
                return self.is_tangled(&binary.right);
            }
            _ => expr,
        };
        let whole = uses(expr);
        whole.writes && whole.mentions > 1 && uses(head).mentions > 0
    }
}

fn binds(condition: &Expr) -> bool {
    match condition {
        Expr::Binary(chain) => binds(&chain.left) || binds(&chain.right),
        _ => matches!(condition, Expr::Let(_)),
    }
}

fn borrow_once(rewriter: &Rewriter<'_>, statements: &mut [Stmt]) {
    // `self` is hygienic, so the one that is emitted must be one that the user wrote.
    let written = Cell::new(None::<Span>);
    let rename = |span| {
        written.set(written.get().or(Some(span)));
        Ident::new("__self", span).into_token_stream()
    };
    let renamed = tokens::replace(quote!(#(#statements)*), "self", &rename);
    let Some(span) = written.get() else { return };
    let (this, fields) = (Ident::new("self", span), Ident::new("__self", span));
    let own = rewriter.own_fields(&this, Receiver::Mut);

    statements.fill(Stmt::Expr(Expr::Verbatim(quote!()), None));
    statements[0] = Stmt::Expr(Expr::Verbatim(quote!(let #fields = #own; #renamed)), None);
}
