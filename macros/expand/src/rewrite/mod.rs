//! The changes made to a method's body.
//!
//! `Self` becomes the struct's name, since the body moves to the shadow. And since a field is then
//! reached through `Deref`, the borrow checker no longer sees that fields are disjoint; [`fuse`] and
//! [`hoist`] give back the common cases. [`direct`] spares rustc most of those steps. All emit safe
//! Rust that is checked as usual, and none changes what a body does.

mod direct;
mod fuse;
mod hoist;
mod tokens;
mod uses;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use sanuki_syntax::{Function, Methods, Outline};
use std::cell::Cell;
use syn::parse::Parser;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Block, Expr, Item, Macro, Stmt};

pub(crate) struct Rewriter<'a> {
    block: &'a Methods,
    outline: &'a Outline,
    uses_shortcuts: Cell<bool>,
}

impl<'a> Rewriter<'a> {
    pub(crate) fn new(block: &'a Methods, outline: &'a Outline) -> Self {
        Self { block, outline, uses_shortcuts: Cell::new(false) }
    }

    /// Replaces `Self` with the class.
    pub(crate) fn name_self(&self, tokens: TokenStream) -> TokenStream {
        name_self(&self.block.class, tokens)
    }

    /// The statements of a body. One that does not parse passes through, for the editor's sake.
    pub(crate) fn body(&self, body: &Block, may_rewrite: bool) -> TokenStream {
        let written = statements(body);
        let parsed =
            (may_rewrite && tokens::repeats_self(written.clone())).then(|| parse(body)).flatten();
        self.name_self(match parsed {
            Some(mut block) => {
                Pass(self).visit_block_mut(&mut block);
                statements(&block)
            }
            None => written,
        })
    }

    pub(crate) fn uses_only_fields(&self, function: &Function) -> bool {
        function
            .body
            .as_ref()
            .and_then(parse)
            .is_none_or(|block| !self.uses(|scan| scan.visit_block(&block)).calls_methods)
    }
}

/// Replaces `Self` with `class`.
pub(crate) fn name_self(class: &syn::Path, tokens: TokenStream) -> TokenStream {
    tokens::replace(tokens, "Self", &|span| {
        let relocate = |mut token: TokenTree| {
            token.set_span(token.span().located_at(span));
            token
        };
        class.to_token_stream().into_iter().map(relocate).collect()
    })
}

fn statements(block: &Block) -> TokenStream {
    let statements = &block.stmts;
    quote!(#(#statements)*)
}

fn parse(body: &Block) -> Option<Block> {
    Some(Block {
        brace_token: body.brace_token,
        stmts: Block::parse_within.parse2(statements(body)).ok()?,
    })
}

struct Pass<'a>(&'a Rewriter<'a>);

impl VisitMut for Pass<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        self.0.fuse(&mut block.stmts);
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        if self.0.is_tangled(&arm.body)
            && !self.0.uses(|scan| scan.visit_expr(&arm.body)).needs_shadow
        {
            let body = std::mem::replace(&mut *arm.body, Expr::PLACEHOLDER);
            let block =
                Block { brace_token: Default::default(), stmts: vec![Stmt::Expr(body, None)] };
            *arm.body = Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block });
        }
        visit_mut::visit_arm_mut(self, arm);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        // The plan is made from the code as written, and applied once the parts are rewritten.
        let plan = self.0.plan_hoist(expr);
        if let (Some(plan), Expr::MethodCall(call)) = (plan, &mut *expr) {
            *expr = plan.apply(call, self);
        } else {
            let uses = |part: &Expr| self.0.uses(|scan| scan.visit_expr(part));
            let (value_uses_self, index_calls_self) = match expr {
                Expr::Assign(assign) => (false, uses(&assign.left).calls_methods),
                Expr::Binary(binary) if uses::is_compound_assignment(binary.op) => {
                    (uses(&binary.right).mentions > 0, uses(&binary.left).calls_methods)
                }
                _ => (false, false),
            };
            visit_mut::visit_expr_mut(self, expr);
            self.0.hoist_assignment(expr, value_uses_self, index_calls_self);
            self.0.shorten_operands(expr);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        // `assert!` quotes its condition in its message.
        let quotes = call.path.is_ident("assert") || call.path.is_ident("debug_assert");
        if let Some(mut arguments) = uses::macro_arguments(call).filter(|_| !quotes) {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
