//! Evaluates a call's arguments before its receiver is borrowed, where that changes nothing else.
//!
//! `self.timer().start(self.ms)` becomes
//! `match (self.timer, self.ms) { early => self.at(early.0).start(early.1) }`. A `match` keeps the
//! arguments' temporaries alive for as long as a call would.

use super::uses::{is_compound_assignment, is_self};
use super::{Pass, Rewriter, tokens};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use sanuki_syntax::FieldKind;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Expr, ExprMethodCall, Ident, Index};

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
    Unchanged(Box<Expr>),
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
            receiver => match self.field(receiver) {
                Some(FieldKind::Collection) => Receiver::Place,
                Some(FieldKind::Primitive | FieldKind::Link) => return None,
                _ => Receiver::Unchanged(Box::new(self.owner_of_place(receiver)?.clone())),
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
            Receiver::Unchanged(_) => only_reads,
            _ => true,
        };
        applies.then_some(Plan { receiver, hoisted })
    }

    /// The `self` of `self.field`, or of a field of that.
    fn owner_of_place<'e>(&self, place: &'e Expr) -> Option<&'e Expr> {
        let Expr::Field(access) = place else { return None };
        if self.field(place).is_some() {
            Some(&access.base)
        } else {
            self.owner_of_place(&access.base)
        }
    }

    /// Does the same for the operands of an assignment whose parts have been rewritten already.
    pub(super) fn hoist_assignment(
        &self,
        expr: &mut Expr,
        value_uses_self: bool,
        index_calls_self: bool,
    ) {
        let (attrs, place, value, is_compound) = match expr {
            Expr::Assign(assign) => {
                (&mut assign.attrs, &mut *assign.left, &mut *assign.right, false)
            }
            Expr::Binary(binary) if is_compound_assignment(binary.op) => {
                (&mut binary.attrs, &mut *binary.left, &mut *binary.right, true)
            }
            _ => return,
        };
        let mut early = Early::new(Span::call_site());
        match place {
            // `+=` borrows its field and copies nothing, so the order cannot show.
            _ if is_compound
                && value_uses_self
                && self.owner_of_place(place).is_some()
                && self.field(place) != Some(FieldKind::Primitive) =>
            {
                early.take(value);
            }
            // The value comes before the index in `=`. In `+=` that depends on the type, so only a
            // literal will do.
            Expr::Index(element)
                if index_calls_self && self.owner_of_place(&element.expr).is_some() =>
            {
                if !matches!(value, Expr::Lit(_)) {
                    if is_compound {
                        return;
                    }
                    early.take(value);
                }
                early.take(&mut element.index);
            }
            _ => return,
        }
        let attrs = std::mem::take(attrs);
        *expr = early.before(&attrs, None, expr);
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
        let (mut early, mut witness) = (Early::new(call.method.span()), None);
        match (self.receiver, &mut *call.receiver) {
            (
                Receiver::Accessor,
                Expr::MethodCall(ExprMethodCall { receiver: this, method, args, .. }),
            ) => {
                args.push(Expr::Verbatim(quote!(#this.#method)));
                early.take(&mut args[0]);
                *method = Ident::new("at", method.span());
            }
            (Receiver::At, Expr::MethodCall(at)) => {
                pass.visit_expr_mut(&mut at.args[0]);
                early.take(&mut at.args[0]);
            }
            (Receiver::Unchanged(this), _) => witness = Some(*this),
            _ => {}
        }
        for (argument, hoisted) in call.args.iter_mut().zip(self.hoisted) {
            pass.visit_expr_mut(argument);
            if hoisted {
                early.take(argument);
            }
        }
        let attrs = std::mem::take(&mut call.attrs);
        early.before(&attrs, witness, call)
    }
}

/// The values that go first, as a tuple. It has the user's spans and a reserved name, since rustc
/// would report a mistake in a hygienic local at the macro's attribute.
struct Early {
    place: Span,
    tuple: Option<Ident>,
    values: Vec<TokenStream>,
}

impl Early {
    fn new(place: Span) -> Self {
        Self { place, tuple: None, values: Vec::new() }
    }

    /// Leaves an element of the tuple in the place of `value`.
    fn take(&mut self, value: &mut Expr) {
        let tokens = value.to_token_stream();
        let spans: Vec<Span> = tokens.clone().into_iter().map(|token| token.span()).collect();
        let (first, last) =
            (*spans.first().unwrap_or(&self.place), *spans.last().unwrap_or(&self.place));
        let hygiene = self.tuple.get_or_insert_with(|| Ident::new("__early", first)).span();
        let position = Index { index: self.values.len() as u32, span: hygiene.located_at(last) };
        self.values.push(tokens);
        *value = Expr::Verbatim(quote_spanned!(hygiene.located_at(first)=> __early.#position));
    }

    /// With a `witness`, `self` stays borrowed while the values are evaluated.
    fn before(self, attrs: &[Attribute], witness: Option<Expr>, then: &impl ToTokens) -> Expr {
        let (span, Self { tuple, values, .. }) = (Span::call_site().located_at(self.place), self);
        Expr::Verbatim(match witness {
            Some(this) => {
                quote_spanned!(span=> #(#attrs)* (match (&*#this, (#(#values,)*)) { (_, #tuple) => #then }))
            }
            None => quote_spanned!(span=> #(#attrs)* (match (#(#values,)*) { #tuple => #then })),
        })
    }
}
