//! What a piece of code does with `self`, as far as its syntax shows.

use super::{Rewriter, tokens};
use sanuki_syntax::{FieldKind, Receiver};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Ident, Item, Macro, Member, Token};

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    /// How many times `self` is mentioned.
    pub(super) mentions: usize,
    /// Whether a method is called on `self`.
    pub(super) calls_methods: bool,
    /// Whether any mention is not plainly a field.
    pub(super) needs_shadow: bool,
    /// Whether a field is surely written.
    pub(super) writes: bool,
    /// Whether anything might be written, beyond that.
    pub(super) may_write: bool,
    /// Whether it calls a macro that could expand to anything.
    pub(super) has_unknown_macro: bool,
}

/// The methods of the standard collections, `Option` and `String` that take `&mut self`, apart from
/// those whose names end in `_mut`.
const WRITERS: &str = "append as_mut_slice clear clone_from clone_from_slice copy_from_slice copy_within dedup dedup_by \
    dedup_by_key drain entry extend extend_from_slice fill fill_with get_or_insert get_or_insert_with insert insert_str pop \
    pop_back pop_first pop_front pop_last push push_back push_front push_str remove replace_range reserve resize resize_with \
    retain reverse rotate_left rotate_right sort sort_by sort_by_key sort_unstable sort_unstable_by sort_unstable_by_key \
    splice split_off swap swap_remove take truncate";

/// Macros whose arguments are ordinary expressions.
const TRANSPARENT_MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne eprint eprintln \
    format matches panic print println todo unimplemented unreachable vec write writeln";

fn is_listed(list: &str, name: &Ident) -> bool {
    let name = name.to_string();
    list.split_whitespace().any(|listed| listed == name)
}

fn is_transparent(call: &Macro) -> bool {
    call.path.get_ident().is_some_and(|name| is_listed(TRANSPARENT_MACROS, name))
}

pub(super) fn macro_arguments(call: &Macro) -> Option<Punctuated<Expr, Token![,]>> {
    is_transparent(call).then(|| call.parse_body_with(Punctuated::parse_terminated).ok())?
}

pub(super) fn is_self(expr: &Expr) -> bool {
    matches!(expr, Expr::Path(path) if path.path.is_ident("self"))
}

pub(super) fn is_compound_assignment(op: BinOp) -> bool {
    use BinOp::*;
    matches!(
        op,
        AddAssign(_)
            | SubAssign(_)
            | MulAssign(_)
            | DivAssign(_)
            | RemAssign(_)
            | BitXorAssign(_)
            | BitAndAssign(_)
            | BitOrAssign(_)
            | ShlAssign(_)
            | ShrAssign(_)
    )
}

impl Rewriter<'_> {
    pub(super) fn uses(&self, walk: impl FnOnce(&mut Scan<'_>)) -> Uses {
        let mut scan = Scan { rewriter: self, uses: Uses::default() };
        walk(&mut scan);
        scan.uses
    }

    /// The kind of the field, if `expr` is `self.field`.
    pub(super) fn field(&self, expr: &Expr) -> Option<FieldKind> {
        match expr {
            Expr::Field(access) if is_self(&access.base) => match &access.member {
                Member::Named(name) => self.outline.field(name),
                Member::Unnamed(_) => None,
            },
            _ => None,
        }
    }

    /// The kind of the field, if `expr` is a place inside one.
    fn enclosing_field(&self, expr: &Expr) -> Option<FieldKind> {
        self.field(expr).or_else(|| match expr {
            Expr::Field(access) => self.enclosing_field(&access.base),
            Expr::Index(access) => self.enclosing_field(&access.expr),
            Expr::Paren(paren) => self.enclosing_field(&paren.expr),
            _ => None,
        })
    }

    /// How the class's own method of this name takes `self`, if it has one that is not an override.
    pub(super) fn own_receiver(&self, name: &Ident) -> Option<Receiver> {
        let mut methods = self.block.methods.iter();
        methods
            .find(|method| method.name() == name && method.role != sanuki_syntax::Role::Override)
            .map(|method| method.receiver)
    }
}

pub(super) struct Scan<'a> {
    rewriter: &'a Rewriter<'a>,
    uses: Uses,
}

impl Visit<'_> for Scan<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let (rewriter, uses) = (self.rewriter, &mut self.uses);
        match expr {
            _ if rewriter.field(expr).is_some() => return uses.mentions += 1,
            _ if is_self(expr) => {
                *uses = Uses {
                    mentions: uses.mentions + 1,
                    needs_shadow: true,
                    may_write: true,
                    ..*uses
                }
            }
            Expr::MethodCall(call) if is_self(&call.receiver) => {
                *uses = Uses {
                    mentions: uses.mentions + 1,
                    calls_methods: true,
                    needs_shadow: true,
                    ..*uses
                };
                uses.may_write |= rewriter.own_receiver(&call.method) != Some(Receiver::Ref);
                return call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::MethodCall(call) => match rewriter.enclosing_field(&call.receiver) {
                None | Some(FieldKind::Primitive | FieldKind::Link) => {}
                Some(_)
                    if is_listed(WRITERS, &call.method)
                        || call.method.to_string().ends_with("_mut") =>
                {
                    uses.writes = true
                }
                Some(_) => {
                    uses.may_write |= !is_listed("clone contains is_empty iter len", &call.method)
                }
            },
            Expr::Assign(assign) => uses.writes |= rewriter.enclosing_field(&assign.left).is_some(),
            Expr::Binary(binary) if is_compound_assignment(binary.op) => {
                uses.writes |= rewriter.enclosing_field(&binary.left).is_some()
            }
            Expr::Reference(borrow) if borrow.mutability.is_some() => {
                uses.writes |= rewriter.enclosing_field(&borrow.expr).is_some()
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &Macro) {
        if let Some(arguments) = macro_arguments(call) {
            let is_write = call.path.is_ident("write") || call.path.is_ident("writeln");
            self.uses.writes |= is_write
                && arguments.first().is_some_and(|to| self.rewriter.enclosing_field(to).is_some());
            return arguments.iter().for_each(|argument| self.visit_expr(argument));
        }
        let mentions = tokens::mentions(call.tokens.clone(), "self");
        self.uses.mentions += mentions;
        if mentions > 0 || !is_transparent(call) {
            self.uses =
                Uses { needs_shadow: true, may_write: true, has_unknown_macro: true, ..self.uses };
        }
    }

    fn visit_item(&mut self, item: &Item) {
        // Of the items in a body, only a macro's definition can mention the method's `self`.
        self.uses.needs_shadow |= matches!(item, Item::Macro(_));
    }
}
