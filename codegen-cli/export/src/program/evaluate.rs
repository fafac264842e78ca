//! Works out the whole numbers that types depend on: lengths and discriminants.

use super::{Code, FunctionId, Named, Program, Scope};
use crate::refusal::Result;
use crate::ty::Con;
use sanuki_source::Namespace;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Lit, UnOp};

impl Program<'_> {
    pub(super) fn evaluate(&mut self, scope: &Scope, expr: &Expr) -> Result<i128> {
        self.try_evaluate(scope, expr)?.ok_or_else(|| {
            scope.at(expr.span()).refusal(
                "the exporter cannot work this number out",
                "use literals, constants and arithmetic",
            )
        })
    }

    fn try_evaluate(&mut self, scope: &Scope, expr: &Expr) -> Result<Option<i128>> {
        Ok(match expr {
            Expr::Paren(inner) => self.try_evaluate(scope, &inner.expr)?,
            Expr::Group(inner) => self.try_evaluate(scope, &inner.expr)?,
            Expr::Block(block) if let [syn::Stmt::Expr(inner, None)] = &block.block.stmts[..] => {
                self.try_evaluate(scope, inner)?
            }
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Lit(syn::ExprLit { lit: Lit::Byte(byte), .. }) => Some(byte.value().into()),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                self.evaluate(scope, &unary.expr)?.checked_neg()
            }
            Expr::Cast(cast) if let Some(Con::Int(int)) = self.ty(scope, &cast.ty)?.con() => {
                Some(int.wrap(self.evaluate(scope, &cast.expr)?))
            }
            Expr::Binary(binary) => {
                let (left, right) =
                    (self.evaluate(scope, &binary.left)?, self.evaluate(scope, &binary.right)?);
                match binary.op {
                    BinOp::Add(_) => left.checked_add(right),
                    BinOp::Sub(_) => left.checked_sub(right),
                    BinOp::Mul(_) => left.checked_mul(right),
                    BinOp::Div(_) => left.checked_div(right),
                    BinOp::Rem(_) => left.checked_rem(right),
                    BinOp::Shl(_) => {
                        right.try_into().ok().and_then(|count| left.checked_shl(count))
                    }
                    BinOp::Shr(_) => {
                        right.try_into().ok().and_then(|count| left.checked_shr(count))
                    }
                    BinOp::BitAnd(_) => Some(left & right),
                    BinOp::BitOr(_) => Some(left | right),
                    _ => None,
                }
            }
            Expr::MethodCall(call)
                if call.method == "len"
                    && let Expr::Path(path) = &*call.receiver =>
            {
                match self.constant(scope, path)? {
                    Some(constant) => self
                        .signature(constant)?
                        .result
                        .bare()
                        .length()
                        .map(|length| length as i128),
                    None => None,
                }
            }
            Expr::Path(path) => {
                if let Some(Named::Variant(item, variant)) =
                    self.named(scope, &path.path, path.path.segments.len(), Namespace::Values)
                {
                    let adt = self.nested(scope.at(path.span()), |program| program.adt(item))?;
                    return Ok(Some(adt.variants[variant].discriminant));
                }
                let Some(constant) = self.constant(scope, path)?.filter(|&id| !self.is_library(id))
                else {
                    return Ok(None);
                };
                let Code::Const(_, value) = self[constant].code else { return Ok(None) };
                self.nested(self[constant].at(), |program| {
                    let signature = program.signature(constant)?;
                    program.try_evaluate(&signature.scope, value)
                })?
            }
            _ => None,
        })
    }

    fn constant(
        &mut self,
        scope: &Scope,
        syn::ExprPath { qself, path, .. }: &syn::ExprPath,
    ) -> Result<Option<FunctionId>> {
        if let Some(Named::Function(constant)) =
            self.named(scope, path, path.segments.len(), Namespace::Values)
        {
            return Ok(Some(constant));
        }
        let owner = self.parent_type(scope, qself.as_ref(), path)?;
        Ok(path.segments.last().and_then(|last| {
            self.associated(&owner, &last.ident.to_string(), scope.module).first().copied()
        }))
    }
}
