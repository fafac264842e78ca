//! Evaluates a call's arguments before its receiver is borrowed, where that changes nothing else.
//!
//! `self.timer().start(self.ms)` becomes
//! `match (self.timer, self.ms) { early => self.at(early.0).start(early.1) }`. A `match` keeps the
//! arguments' temporaries alive for as long as a call would.

use super::uses::is_self;
use super::{Pass, Rewriter, tokens};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use sanuki_syntax::FieldKind;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprMethodCall, Ident, Index};

/// Why the receiver means the same after the arguments as before them.
enum Receiver {
    /// `self`, `self.base()`, or a field that cannot be copied out: it is only a place.
    Place,
    /// `self.link()`. The field is read first, as it was, and opened last.
    Accessor,
    /// `self.at(link)`. The link is evaluated first, as it was, and opened last.
    At,
    /// A field that the call may copy. `self` stays borrowed while the arguments run, so rustc
    /// proves that they leave it alone.
    Unchanged,
}

pub(super) struct Plan {
    receiver: Receiver,
    /// Which arguments to evaluate early.
    hoisted: Vec<bool>,
}

impl Rewriter<'_> {
    pub(super) fn plan_hoist(&self, expr: &Expr) -> Option<Plan> {
        let Expr::MethodCall(call) = expr else { return None };
        let receiver = match &*call.receiver {
            receiver if is_self(receiver) => Receiver::Place,
            Expr::MethodCall(inner) if is_self(&inner.receiver) => match inner.args.len() {
                0 if inner.method == "base" => Receiver::Place,
                0 if self.outline.field(&inner.method) == Some(FieldKind::Link) => {
                    Receiver::Accessor
                }
                1 if inner.method == "at" => Receiver::At,
                _ => return None,
            },
            receiver => match self.field(receiver)? {
                FieldKind::Collection => Receiver::Place,
                FieldKind::Other => Receiver::Unchanged,
                FieldKind::Primitive | FieldKind::Link => return None,
            },
        };

        let hoisted = hoistable(self, call)?;
        let early = || {
            call.args
                .iter()
                .zip(&hoisted)
                .filter(|(_, hoisted)| **hoisted)
                .map(|(argument, _)| argument)
        };
        let uses = self.uses(|scan| early().for_each(|argument| scan.visit_expr(argument)));
        let only_reads = !uses.writes && !uses.may_write;
        let is_own_method = is_self(&call.receiver) && self.own_receiver(&call.method).is_some();
        let applies = match receiver {
            // A class's own method needs no `Deref`, so Rust's two-phase borrows cover it.
            _ if uses.mentions == 0 || (is_own_method && only_reads) => false,
            Receiver::Unchanged => only_reads,
            _ => true,
        };
        applies.then_some(Plan { receiver, hoisted })
    }
}

/// Which arguments can go early. Closures stay in the call, which gives them their types, and so do
/// plain variables, which it may reborrow; that is sound only if nothing that overtakes them matters.
fn hoistable(rewriter: &Rewriter<'_>, call: &ExprMethodCall) -> Option<Vec<bool>> {
    let mut hoisted = vec![false; call.args.len()];
    let (mut overtaking, mut has_unknown_macro) = (TokenStream::new(), false);
    for (position, argument) in call.args.iter().enumerate().rev() {
        hoisted[position] = match argument {
            Expr::Closure(closure) if closure.capture.is_some() && !overtaking.is_empty() => {
                return None;
            }
            Expr::Closure(_) | Expr::Lit(_) => false,
            // A macro defined in the body can assign a variable without naming it.
            Expr::Path(path) => path.path.get_ident().is_some_and(|name| {
                has_unknown_macro || tokens::mentions(overtaking.clone(), &name.to_string()) > 0
            }),
            _ => true,
        };
        if hoisted[position] {
            argument.to_tokens(&mut overtaking);
            has_unknown_macro |= rewriter.uses(|scan| scan.visit_expr(argument)).has_unknown_macro;
        }
    }
    Some(hoisted)
}

impl Plan {
    pub(super) fn apply(self, call: &mut ExprMethodCall, pass: &mut Pass<'_>) -> Expr {
        // These have the user's spans and a reserved name, since rustc would report a mistake in a
        // hygienic local at the macro's attribute.
        let tuple = Ident::new("__arguments", call.method.span());
        let mut values = Vec::new();
        let mut early = |value: TokenStream| {
            let mut spans =
                value.clone().into_iter().map(|token| tuple.span().located_at(token.span()));
            let first = spans.next().unwrap_or(tuple.span());
            let position =
                Index { index: values.len() as u32, span: spans.last().unwrap_or(first) };
            values.push(value);
            Expr::Verbatim(quote_spanned!(first=> __arguments.#position))
        };

        let mut witness = None;
        match (self.receiver, &mut *call.receiver) {
            (
                Receiver::Accessor,
                Expr::MethodCall(ExprMethodCall { receiver: this, method, args, .. }),
            ) => {
                args.push(early(quote!(#this.#method)));
                *method = Ident::new("at", method.span());
            }
            (Receiver::At, Expr::MethodCall(at)) => {
                pass.visit_expr_mut(&mut at.args[0]);
                at.args[0] = early(at.args[0].to_token_stream());
            }
            (Receiver::Unchanged, Expr::Field(field)) => witness = Some(field.base.clone()),
            _ => {}
        }
        for (argument, hoisted) in call.args.iter_mut().zip(self.hoisted) {
            pass.visit_expr_mut(argument);
            if hoisted {
                *argument = early(argument.to_token_stream());
            }
        }

        let span = Span::call_site().located_at(call.method.span());
        Expr::Verbatim(match witness {
            Some(this) => {
                quote_spanned!(span=> (match (&*#this, (#(#values,)*)) { (_, #tuple) => #call }))
            }
            None => quote_spanned!(span=> (match (#(#values,)*) { #tuple => #call })),
        })
    }
}
