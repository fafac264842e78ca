//! Classes: their fields, and the methods that the world can reach.

use super::{Lower, Part, Value, join_names, leaves};
use crate::ir::{self, Base, Expr, FieldId, Host, MethodId, Op, Type};
use crate::program::{FunctionId, Owner};
use crate::refusal::{At, Result};
use crate::tree::Instance;
use crate::ty::{Con, Ty};
use heck::ToUpperCamelCase;
use sanuki_schema::{ClassId, Schema, SyncMode};
use sanuki_syntax::Role;
use std::rc::Rc;
use syn::ext::IdentExt;

/// Whether a class is written in Rust, and so becomes a C# class.
pub(crate) fn is_translated(schema: &Schema, class: ClassId) -> bool {
    !schema[class].is_external
}

impl Lower<'_, '_> {
    /// Asks for a class's fields, and for each method that something outside it can call.
    pub(crate) fn class(&mut self, class: ClassId) {
        let declaration = self.program.sources.declaration(class);
        for field in 0..declaration.class.fields.len() {
            self.recover(|lower| lower.fields(class, field));
        }
        for function in self.program.functions_of(class).to_vec() {
            let declared = self.program[function];
            let Some(method) = declared.method else { continue };
            self.at = declared.at();
            self.recover(|lower| {
                let (instance, is_generic) = (
                    Instance { function, arguments: Vec::new() },
                    lower.program.signature(function)?.generics > 0,
                );
                if is_generic
                    || !(declared.is_public()
                        || method.role != Role::Plain
                        || method.trans_rpc.is_some())
                {
                    return Ok(());
                }
                let (parameters, result) = lower.types(&instance)?;
                if !lower.is_inlined(&instance, &parameters, &result)? {
                    let id = lower.method(&instance)?;
                    lower.link_override(class, function, id)?;
                }
                lower.check_exposure(class, function)
            });
        }
    }

    /// Asks for a method that is called by name.
    pub(crate) fn handler(&mut self, class: ClassId, name: &str) -> Option<MethodId> {
        let function = self.program.method_of(class, name)?;
        self.at = self.program[function].at();
        self.recover(|lower| lower.method(&Instance { function, arguments: Vec::new() }))
    }

    /// The method that an override replaces.
    pub(super) fn overridden(&self, class: ClassId, name: &str) -> Option<FunctionId> {
        let mut ancestors = self.program.sources.schema.ancestry(class).skip(1);
        ancestors.find_map(|ancestor| {
            self.program.method_of(ancestor, name).filter(|&method| {
                matches!(self.program[method].role(), Role::Hook | Role::Override)
            })
        })
    }

    fn link_override(&mut self, class: ClassId, function: FunctionId, id: MethodId) -> Result<()> {
        let name = self.program[function].name.unraw().to_string();
        let Some(replaced) = self
            .overridden(class, &name)
            .filter(|_| self.program[function].role() == Role::Override)
        else {
            return Ok(());
        };
        if !self.program[replaced].is_stand_in {
            let base = self.method(&Instance { function: replaced, arguments: Vec::new() })?;
            self.module[id].overrides = Some(base);
            self.module[base].overriders.push(id);
        } else if self.program.hook_member(class, &name).is_none() {
            return self.refuse(
                format!("`{name}` is a hook of the stand-in, which C# does not have"),
                "override one of the type's `#[member]` hooks",
            );
        }
        Ok(())
    }

    /// TSMP calls a method by its plain name, and so could any player.
    fn check_exposure(&self, class: ClassId, function: FunctionId) -> Result<()> {
        let schema = &self.program.sources.schema;
        let Some(name) =
            self.program[function].method.and_then(|method| method.trans_rpc.as_deref())
        else {
            return Ok(());
        };
        if !crate::print::is_identifier(name) {
            return self.refuse(
                format!("C# cannot name a method {name:?}"),
                "give `#[trans_rpc]` a name of letters, digits and underscores",
            );
        }
        let mut classes = schema.iter().filter(|(id, _)| schema.extends(*id, class));
        match classes.find(|(_, table)| table.sync != SyncMode::None).filter(|_| !name.starts_with('_')) {
            Some((_, table)) => self.refuse(
                format!("any player could call `{name}` on a `{}` over VRChat's network, since TSMP needs its plain name", table.name),
                "give the class `sync = none`, or start the call's name with an underscore",
            ),
            None => Ok(()),
        }
    }

    /// The type that Udon or Unity sees. Their `char` is narrower than Rust's.
    pub(super) fn boundary_type(&mut self, ty: &Ty) -> Result<Type> {
        match ty.unshared().con() {
            Some(Con::Char) => Ok(Type::CHAR),
            Some(Con::List) if ty.unshared().inner().is(Con::Char) => self.refuse(
                "a list of `char` cannot be synced, sent or shown in the inspector in the export",
                "use a `String`",
            ),
            _ => self.leaf_type(ty),
        }
    }

    pub(super) fn fields(&mut self, class: ClassId, position: usize) -> Result<Rc<[FieldId]>> {
        if let Some(fields) = self.fields.get(&(class, position)) {
            return Ok(Rc::clone(fields));
        }
        let declaration = self.program.sources.declaration(class);
        let field = &declaration.class.fields[position];
        let outer = std::mem::replace(
            &mut self.at,
            At { file: declaration.origin.file, span: field.name.span() },
        );
        let ty = self.program.class_field(class, position)?;
        if !self.is_storable(&ty)? {
            return self.refuse(
                "a field cannot hold a closure, an iterator or a mutable reference in the export",
                "keep an enum or a `Callback`",
            );
        }
        let initial = match self.program.initial_value(class, position) {
            Some(function) => self.evaluate(|lower| {
                lower.expand(&Instance { function, arguments: Vec::new() }, &ty)
            })?,
            None => self.evaluate(|lower| lower.default(&ty))?,
        };
        let Some(initial) = initial else {
            return self.refuse(
                "Udon works out a field's initial value in the editor, so it must be a constant",
                "set the field in `ts_start`",
            );
        };
        let on_change = field
            .synced
            .as_ref()
            .and_then(|synced| synced.on_change.as_ref())
            .and_then(|name| self.handler(class, &name.unraw().to_string()));

        let on_sent = field
            .transmitted
            .as_ref()
            .and_then(|sent| sent.table.on_sent.as_ref())
            .and_then(|name| self.handler(class, name));
        self.module.handlers.extend(on_sent);

        let mut ids = Vec::new();
        for (slot, initial) in self.layout(&ty)?.iter().zip(leaves(&initial)) {
            let leaf = if field.is_marked() && ty.contains(&|part| part.is(Con::Char)) {
                self.boundary_type(&ty)?
            } else {
                slot.ty.unwrap_or(Type::VOID)
            };
            let initial = if initial.ty == leaf || leaf.limits().is_none() {
                initial.clone()
            } else {
                initial.clone().cast(leaf)
            };
            let is_zero = initial.is_unset()
                || (initial.op == Expr::zero(leaf).op && !matches!(leaf.base, Base::Enum(_)));
            let name = join_names(&field.name.unraw().to_string(), &slot.name).to_string();
            ids.push(FieldId(self.module.fields.len()));
            self.module.fields.push(ir::Field {
                name,
                class,
                source: Some(position),
                ty: leaf,
                initial: (!is_zero).then_some(initial),
                on_change,
            });
        }
        self.at = outer;
        Ok(Rc::clone(self.fields.entry((class, position)).or_insert(ids.into())))
    }

    pub(super) fn class_field(
        &mut self,
        owner: Expr,
        class: ClassId,
        position: usize,
    ) -> Result<Value> {
        let owners = if matches!(owner.op, Op::This | Op::Base) { Vec::new() } else { vec![owner] };
        let leaf = |&id: &FieldId, module: &ir::Module| {
            let field = Op::Field(id).exactly(module.fields[id.0].ty, owners.clone());
            Part::Leaf(if field.ty == Type::CHAR { field.cast(Type::INT) } else { field })
        };
        Ok(self.fields(class, position)?.iter().map(|id| leaf(id, &self.module)).collect())
    }

    /// The C# class for a function or a constant.
    pub(super) fn host(&mut self, id: FunctionId) -> Result<Host> {
        let (function, schema) = (self.program[id], &self.program.sources.schema);
        let own = self.program.signature(id)?.self_ty.clone();
        let name = match (function.owner, own) {
            _ if self.program.is_library(id) => "Std".to_owned(),
            (_, Some(own))
                if let Some(class) = own.class().filter(|&class| is_translated(schema, class)) =>
            {
                return Ok(Host::Behaviour(class));
            }
            (Owner::Impl(_) | Owner::Class(_), Some(own)) => {
                let is_taken = matches!(own.con(), Some(Con::Adt(item)) if self.program.adt(item).is_ok_and(|adt| !adt.is_enum && adt.external.is_none()));
                let name = self.program.spell(&own.con().map_or(own.clone(), |con| {
                    if matches!(con, Con::Adt(_)) { con.into() } else { own.clone() }
                }));
                name.to_upper_camel_case() + if is_taken { "" } else { "Methods" }
            }
            _ => {
                let module = self.program.sources.module_path(function.origin.module);
                match self.program.first_class_in(&module) {
                    Some(class) => return Ok(Host::Behaviour(class)),
                    None => module.rsplit("::").next().unwrap_or_default().to_upper_camel_case(),
                }
            }
        };
        Ok(Host::Static(name.into()))
    }

    /// What C# has in place of a call of an engine event, which only subclasses define.
    pub(super) fn event_call(
        &mut self,
        function: FunctionId,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Result<Value> {
        let declared = self.program[function];
        if arguments[0][0].leaf().op != Op::Base {
            return self.refuse(
                format!("only Udon can raise `{}`", declared.name),
                "move the work into a method, and call that from both",
            );
        }
        // Of Udon's events, only the request for ownership has a result.
        Ok(self.layout(result)?.iter().map(|_| Part::Leaf(Expr::bool(true))).collect())
    }
}
