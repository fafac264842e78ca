//! Reaches an operand that is one of the class's own fields in one step.
//!
//! `self.n` goes through a `Deref` for each ancestor, and rustc checks every one at every use. An
//! operand's place shows whether it is written, so it can take a shortcut that is checked once. This
//! is done only in the bodies that are parsed for the other rewrites, since parsing costs as much.

use super::Rewriter;
use super::uses::is_compound_assignment;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use sanuki_syntax::Receiver;
use syn::Expr;
use syn::spanned::Spanned;

impl Rewriter<'_> {
    pub(super) fn shorten_operands(&self, expr: &mut Expr) {
        let (left, right, writes) = match expr {
            Expr::Assign(assign) => (&mut assign.left, &mut assign.right, true),
            Expr::Binary(binary) => {
                (&mut binary.left, &mut binary.right, is_compound_assignment(binary.op))
            }
            _ => return,
        };
        self.shorten(left, if writes { Receiver::Mut } else { Receiver::Ref });
        self.shorten(right, Receiver::Ref);
    }

    fn shorten(&self, operand: &mut Expr, borrow: Receiver) {
        if self.field(operand).is_some()
            && let Expr::Field(access) = operand
        {
            *access.base = Expr::Verbatim(self.own_fields(&access.base, borrow));
        }
    }

    /// The struct behind `this`.
    pub(super) fn own_fields(
        &self,
        this: &(impl Spanned + quote::ToTokens),
        borrow: Receiver,
    ) -> TokenStream {
        self.uses_shortcuts.set(true);
        match borrow {
            Receiver::Ref => quote_spanned!(this.span()=> #this._sanuki_fields()),
            Receiver::Mut => quote_spanned!(this.span()=> #this._sanuki_fields_mut()),
        }
    }

    /// The shortcuts, if the bodies so far have taken any. No hidden name has one underscore only.
    pub(crate) fn shortcuts(&self) -> Option<TokenStream> {
        let class = &self.block.class;
        self.uses_shortcuts.get().then(|| {
            quote! {
                #[allow(dead_code)]
                fn _sanuki_fields(&self) -> &#class { self }
                #[allow(dead_code)]
                fn _sanuki_fields_mut(&mut self) -> &mut #class { self }
            }
        })
    }
}
