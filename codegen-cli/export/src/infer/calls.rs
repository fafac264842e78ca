//! Paths, calls and closures.

use super::expressions::build;
use super::{Infer, binding, read};
use crate::program::{Bound, FunctionId, Named};
use crate::refusal::{At, Result};
use crate::tree::{Body, Closure, Expr, ExprKind, Instance, Literal};
use crate::ty::{Con, Ty};
use sanuki_schema::ClassId;
use sanuki_source::Namespace;
use sanuki_syntax::Spelling;
use std::rc::Rc;
use syn::ext::IdentExt;

/// The methods that leave an iterator with the items that they did not take.
const STEPPING: [&str; 10] = [
    "all",
    "any",
    "find",
    "find_map",
    "next",
    "next_back",
    "nth",
    "position",
    "rfind",
    "rposition",
];

/// A function whose generic arguments are being inferred.
pub(super) struct Call {
    pub(super) instance: Instance,
    pub(super) parameters: Vec<Ty>,
    pub(super) result: Ty,
}

/// What a path in an expression stands for.
pub(super) enum Callee {
    /// Those of its name, with the type that it was looked up in.
    Functions(Vec<FunctionId>, Option<Ty>),
    Constructor(Ty, usize),
    Value(Expr),
}

impl Infer<'_, '_> {
    pub(super) fn instantiate(
        &mut self,
        function: FunctionId,
        owner: Option<&Ty>,
        stated: &[Ty],
        at: At,
    ) -> Result<Call> {
        let declared = self.program[function];
        if declared.is_stand_in && declared.member.is_none() && !declared.is_const() {
            return at.refuse(
                format!("`{}` is a helper of the stand-in, which C# does not have", declared.name),
                "use one of the type's `#[member]` functions, or declare one",
            );
        }
        let signature = self.program.signature(function)?;
        let arguments: Vec<Ty> = (0..signature.generics).map(|_| self.unknown()).collect();
        for (argument, stated) in arguments[signature.first_own_generic..].iter().zip(stated) {
            argument.unify(stated);
        }
        // An inherited method's `Self` is an ancestor.
        if let (Some(own), Some(owner)) = (&signature.self_ty, owner)
            && (own.class().is_none() || own.is(Con::Link))
        {
            self.unify(owner, &own.substitute(&arguments), at)?;
        }
        for Bound { kind, subject, other } in &signature.bounds {
            self.require(Bound {
                kind: *kind,
                subject: subject.substitute(&arguments),
                other: other.substitute(&arguments),
            });
        }
        let parameters = signature.parameters.iter().map(|ty| ty.substitute(&arguments)).collect();
        let result = if signature.result.is(Con::Never) {
            self.unknown()
        } else {
            signature.result.substitute(&arguments)
        };
        Ok(Call { instance: Instance { function, arguments }, parameters, result })
    }

    /// The first of several functions that could take these arguments.
    pub(super) fn choose(
        &mut self,
        candidates: &[FunctionId],
        arguments: &[&Expr],
    ) -> Option<FunctionId> {
        candidates.iter().copied().find(|&function| {
            self.program.signature(function).is_ok_and(|signature| {
                signature.parameters.len() == arguments.len()
                    && arguments
                        .iter()
                        .zip(&signature.parameters)
                        .all(|(argument, ty)| argument.ty.could_be(ty))
            })
        })
    }

    pub(super) fn library_call(
        &mut self,
        name: &str,
        arguments: Vec<Expr>,
        at: At,
    ) -> Result<Expr> {
        let function = self.program.library_function(name);
        let call = self.instantiate(function, None, &[], at)?;
        self.apply_to(call, arguments, at)
    }

    fn apply_to(&mut self, call: Call, arguments: Vec<Expr>, at: At) -> Result<Expr> {
        let arguments = arguments
            .into_iter()
            .zip(&call.parameters)
            .map(|(argument, ty)| self.coerce(argument, ty));
        Ok(ExprKind::Call(call.instance, arguments.collect::<Result<_>>()?).typed(call.result, at))
    }

    /// Closures come last, so that the other arguments tell the types of their parameters.
    fn arguments<'e>(
        &mut self,
        written: impl IntoIterator<Item = &'e syn::Expr>,
        parameters: &[Ty],
        at: At,
    ) -> Result<Vec<Expr>> {
        let mut written: Vec<(usize, &syn::Expr)> = written.into_iter().enumerate().collect();
        if written.len() != parameters.len() {
            return at.refuse(
                format!("the exporter expected {} arguments here", parameters.len()),
                "give one for each parameter",
            );
        }
        written.sort_by_key(|(_, argument)| matches!(argument, syn::Expr::Closure(_)));
        let checked = written.into_iter().map(|(position, argument)| {
            Ok((position, self.coerced(argument, &parameters[position])?))
        });
        let mut arguments = checked.collect::<Result<Vec<_>>>()?;
        arguments.sort_by_key(|(position, _)| *position);
        self.solve();
        Ok(arguments.into_iter().map(|(_, argument)| argument).collect())
    }

    pub(super) fn callee(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        namespace: Namespace,
    ) -> Result<Callee> {
        let length = path.segments.len();
        let (name, at) = (&path.segments[length - 1].ident, self.path_at(path));
        match self.program.named(&self.scope, path, length, namespace).filter(|_| qself.is_none()) {
            Some(Named::Function(function)) => return Ok(Callee::Functions(vec![function], None)),
            Some(Named::Static) => {
                return at
                    .refuse("Udon has no `static`", "use a `const`, or a field of a behaviour");
            }
            Some(Named::Variant(item, variant)) => {
                let mut arguments =
                    self.program.segment_arguments(&self.scope, &path.segments[length - 1])?;
                arguments.resize_with(self.program.adt(item)?.generics, || self.unknown());
                return Ok(Callee::Constructor(Ty::new(Con::Adt(item), arguments), variant));
            }
            Some(Named::Type(ty)) if let Some(Con::Length(length)) = ty.con() => {
                return Ok(Callee::Value(
                    ExprKind::Literal(Literal::Int(length as i128)).typed(Ty::size(), at),
                ));
            }
            Some(Named::Type(_) | Named::Generic(_)) => {
                let ty = self.program.path_type(&self.scope, path, length)?;
                return Ok(Callee::Constructor(self.track(ty), 0));
            }
            None => {}
        }

        let owner = self.program.parent_type(&self.scope, qself, path)?;
        let (owner, name) = (self.track(owner), name.unraw().to_string());
        match owner.con() {
            Some(Con::Adt(item)) if self.program.adt(item)?.is_enum => {
                if let Some(variant) = self
                    .program
                    .adt(item)?
                    .variants
                    .iter()
                    .position(|variant| variant.name.unraw() == name)
                {
                    return Ok(Callee::Constructor(owner, variant));
                }
            }
            Some(Con::Class(class)) if let Some(method) = self.program.method_of(class, &name) => {
                let parameters = self.program.signature(method)?.parameters[1..].to_vec();
                return Ok(Callee::Value(
                    ExprKind::Handler(method)
                        .typed(Ty::new(Con::Tuple, parameters).within(Con::Handler), at),
                ));
            }
            _ => {}
        }
        let functions = self.program.associated(&owner, &name, self.scope.module);
        if functions.is_empty() {
            return self.no_such_function(&owner, &name, at);
        }
        Ok(Callee::Functions(functions, Some(owner)))
    }

    pub(super) fn path_at(&self, path: &syn::Path) -> At {
        self.at(path.segments[path.segments.len() - 1].ident.span())
    }

    pub(super) fn constructor(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Result<(Ty, usize)> {
        match self.callee(qself, path, Namespace::Types)? {
            Callee::Constructor(ty, variant) if matches!(ty.con(), Some(Con::Adt(_))) => {
                Ok((ty, variant))
            }
            _ => self.path_at(path).refuse(
                "only a plain struct or an enum can be built or taken apart",
                "use the behaviour's fields one at a time",
            ),
        }
    }

    pub(super) fn field_types(&mut self, ty: &Ty, variant: usize) -> Result<Vec<Ty>> {
        Ok(self.program.fields(ty, variant)?.into_iter().map(|(_, ty)| ty).collect())
    }

    fn stated_arguments(&mut self, path: &syn::Path) -> Result<Vec<Ty>> {
        self.program.segment_arguments(&self.scope, &path.segments[path.segments.len() - 1])
    }

    pub(super) fn path(
        &mut self,
        syn::ExprPath { qself, path, .. }: &syn::ExprPath,
    ) -> Result<Expr> {
        if let Some(variable) = path.get_ident().and_then(|name| self.variable(name)) {
            return Ok(variable);
        }
        let at = self.path_at(path);
        match self.callee(qself.as_ref(), path, Namespace::Values)? {
            Callee::Value(value) => Ok(value),
            Callee::Constructor(ty, variant) => match self.field_types(&ty, variant)? {
                fields if fields.is_empty() => Ok(build(variant, Vec::new(), ty, at)),
                fields => Ok(self.forwarder(fields, at, |fields| build(variant, fields, ty, at))),
            },
            Callee::Functions(functions, owner) => {
                let stated = self.stated_arguments(path)?;
                let Call { instance, parameters, result } =
                    self.instantiate(functions[0], owner.as_ref(), &stated, at)?;
                Ok(match self.program[functions[0]].is_const() {
                    true => ExprKind::Const(instance).typed(result, at),
                    false => self.forwarder(parameters, at, |arguments| {
                        ExprKind::Call(instance, arguments).typed(result, at)
                    }),
                })
            }
        }
    }

    /// A closure that passes its parameters on, for a function that is used as a value.
    fn forwarder(
        &mut self,
        mut types: Vec<Ty>,
        at: At,
        call: impl FnOnce(Vec<Expr>) -> Expr,
    ) -> Expr {
        let locals: Vec<_> = types.iter().map(|ty| self.hidden("item", ty.clone())).collect();
        let value = call(locals.iter().map(|local| read(local, at)).collect());
        types.push(value.ty.clone());
        let body = Body { parameters: locals.iter().map(binding).collect(), value };
        ExprKind::Closure(Rc::new(Closure { body, captures: Vec::new(), is_move: false }))
            .typed(Ty::new(Con::Fn, types), at)
    }

    pub(super) fn call(&mut self, call: &syn::ExprCall, expected: &Ty) -> Result<Expr> {
        let (callee, stated, at) = match &*call.func {
            syn::Expr::Path(syn::ExprPath { qself, path, .. })
                if path.get_ident().and_then(|name| self.variable(name)).is_none() =>
            {
                (
                    self.callee(qself.as_ref(), path, Namespace::Values)?,
                    self.stated_arguments(path)?,
                    self.path_at(path),
                )
            }
            value => (
                Callee::Value(self.expr(value)?),
                Vec::new(),
                self.at(call.paren_token.span.join()),
            ),
        };
        match callee {
            Callee::Constructor(ty, variant) => {
                if ty.con() == expected.con() {
                    ty.unify(expected);
                }
                let fields = self.field_types(&ty, variant)?;
                Ok(build(variant, self.arguments(&call.args, &fields, at)?, ty, at))
            }
            Callee::Functions(functions, owner)
                if functions
                    .iter()
                    .filter(|&&id| self.program[id].trait_name().is_some())
                    .count()
                    > 1 =>
            {
                let arguments = call
                    .args
                    .iter()
                    .map(|argument| self.expr(argument))
                    .collect::<Result<Vec<_>>>()?;
                let function = self
                    .choose(&functions, &arguments.iter().collect::<Vec<_>>())
                    .unwrap_or(functions[0]);
                let call = self.instantiate(function, owner.as_ref(), &stated, at)?;
                self.apply_to(call, arguments, at)
            }
            Callee::Functions(functions, owner) if !self.program[functions[0]].is_const() => {
                let Call { instance, parameters, result } =
                    self.instantiate(functions[0], owner.as_ref(), &stated, at)?;
                Ok(ExprKind::Call(instance, self.arguments(&call.args, &parameters, at)?)
                    .typed(result, at))
            }
            Callee::Functions(..) | Callee::Value(_) => {
                let closure = match callee {
                    Callee::Value(closure) => closure,
                    _ => self.expr(&call.func)?,
                };
                let (Con::Fn, closure) = (self.known(&closure.ty, at)?, closure.dereferenced())
                else {
                    return at.refuse(
                        "this cannot be called in the export",
                        "call a method as `self.method(..)`",
                    );
                };
                let mut types = closure.ty.arguments().to_vec();
                let result = types.pop().unwrap_or_else(Ty::unit);
                Ok(ExprKind::CallClosure(
                    Box::new(closure),
                    self.arguments(&call.args, &types, at)?,
                )
                .typed(result, at))
            }
        }
    }

    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall) -> Result<Expr> {
        let (mut receiver, at, name) = (
            self.expr(&call.receiver)?,
            self.at(call.method.span()),
            call.method.unraw().to_string(),
        );
        let con = self.known(&receiver.ty, at)?;
        if name == "into_iter" && self.item_of(&receiver.ty).is_some() {
            return self.iterator(receiver);
        }
        if let (Some(class), "base") =
            (receiver.ty.class().filter(|_| con == Con::Shadow), name.as_str())
        {
            return match (&receiver.kind, self.program.sources.schema[class].base) {
                (ExprKind::Local(_), Some(base)) => Ok(ExprKind::Base.typed(Ty::shadow(base), at)),
                _ => at.refuse(
                    "C# reaches only a class's own base, on `self`",
                    "give the base a `#[protected]` method that calls its own base",
                ),
            };
        }
        if let Some((class, field, link)) = self.link_field(receiver.ty.bare(), &name)? {
            let opened = link.inner().within(Con::Shadow);
            return Ok(ExprKind::ClassField(Box::new(receiver.dereferenced()), class, field)
                .typed(opened, at));
        }
        if let (Con::List, "get", Some(range @ syn::Expr::Range(_))) =
            (con, name.as_str(), call.args.first())
        {
            let arguments = vec![receiver.dereferenced().borrowed(Con::Ref), self.expr(range)?];
            return self.library_call("part_at", arguments, at);
        }
        let mut function = self.method(receiver.ty.bare(), &name);
        // A range is an iterator too.
        let is_range = matches!(con, Con::Adt(_))
            && con != self.program.library_type("Option")
            && self.item_of(&receiver.ty).is_some();
        if is_range && (function.is_none() || matches!(name.as_str(), "min" | "max")) {
            if STEPPING.contains(&name.as_str()) && receiver.is_place() {
                receiver = receiver.dereferenced().borrowed(Con::Mut);
            }
            receiver = self.iterator(receiver)?;
            function = self.method(&receiver.ty, &name);
        }
        let receiver = receiver.dereferenced();
        let Some(function) = function else {
            return self.no_such_function(&receiver.ty, &name, at);
        };
        let stated = self.program.generic_arguments(&self.scope, call.turbofish.as_ref())?;
        let Call { instance, parameters, result } =
            self.instantiate(function, Some(&receiver.ty), &stated, at)?;
        let mut arguments = self.arguments(&call.args, &parameters[1..], at)?;
        let borrows = parameters[0].con().filter(|_| parameters[0].is_reference());
        arguments.insert(
            0,
            match borrows {
                Some(reference) => receiver.borrowed(reference),
                None => receiver,
            },
        );
        Ok(ExprKind::Call(instance, arguments).typed(result, at))
    }

    /// The field that a call opens, if the call is of an accessor.
    fn link_field(&mut self, ty: &Ty, name: &str) -> Result<Option<(ClassId, usize, Ty)>> {
        let sources = self.program.sources;
        let Some(class) =
            ty.class().filter(|&class| ty.is(Con::Shadow) && !sources.schema[class].is_external)
        else {
            return Ok(None);
        };
        let declaration = sources.declaration(class);
        let has_accessor = |field: &sanuki_syntax::Field| {
            field.name == name
                && matches!(Spelling::of(&field.ty), Spelling::Link(_))
                && (!matches!(field.vis, syn::Visibility::Inherited)
                    || sources.sees_private(self.scope.module, declaration.origin.module))
        };
        let Some(field) = declaration.class.fields.iter().position(has_accessor) else {
            return Ok(None);
        };
        Ok(Some((class, field, self.program.class_field(class, field)?)))
    }

    fn method(&mut self, ty: &Ty, name: &str) -> Option<FunctionId> {
        let found = self.program.associated(ty, name, self.scope.module);
        found.into_iter().find(|&function| self.program[function].takes_self())
    }

    fn no_such_function<T>(&self, ty: &Ty, name: &str, at: At) -> Result<T> {
        let help = match (ty.con_or_default(), name) {
            (Some(Con::F32 | Con::F64), _) => {
                "its result differs between machines; use `Mathf`, whose results `sanuki verify` takes from the simulator"
            }
            (Some(Con::Iter), "peekable" | "by_ref" | "cycle") => {
                "collect the items into a `Vec`, and loop by index"
            }
            _ => {
                "write it as a loop or a function of your own; docs/subset.md lists the methods that can be"
            }
        };
        at.refuse(format!("`{name}` on `{}` cannot be exported", self.program.spell(ty)), help)
    }

    pub(super) fn closure(&mut self, closure: &syn::ExprClosure, expected: &Ty) -> Result<Expr> {
        let mut types: Vec<Ty> = (0..=closure.inputs.len()).map(|_| self.unknown()).collect();
        let (ty, at) = (Ty::new(Con::Fn, types.clone()), self.at(closure.inputs_begin.span));
        self.unify(&ty, expected, at)?;
        let result = types.pop().unwrap_or_else(Ty::unit);
        if let syn::ReturnType::Type(_, stated) = &closure.output {
            self.written(stated)?.unify(&result);
        }

        let outer =
            (std::mem::replace(&mut self.result, result.clone()), std::mem::take(&mut self.exits));
        self.closures.push((self.counter + 1, Vec::new()));
        self.depth += 1;
        let body = self.scoped(|infer| {
            let parameters = closure
                .inputs
                .iter()
                .zip(&types)
                .map(|(input, ty)| infer.pattern(input, ty))
                .collect::<Result<_>>()?;
            Ok(Body { parameters, value: infer.coerced(&closure.body, &result)? })
        })?;
        self.depth -= 1;
        let (_, captures) = self.closures.pop().unwrap_or_default();
        (self.result, self.exits) = outer;
        Ok(ExprKind::Closure(Rc::new(Closure {
            body,
            captures,
            is_move: closure.capture.is_some(),
        }))
        .typed(ty, at))
    }
}
