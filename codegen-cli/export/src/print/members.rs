//! The names of fields, methods and constants, and who may use each.
//!
//! UdonSharp lets no member hide an inherited one, private or not. Anyone on the network can call a
//! public method without parameters unless its name starts with an underscore.

use super::Types;
use super::types::split;
use super::words::{
    first_free, is_unity_message, looks_like_event, lower, reserved_members, upper,
};
use crate::ir::{Base, Constant, Host, MethodId, Module, Op, Type};
use crate::program::{Owner, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use sanuki_schema::{ClassId, Schema};
use sanuki_syntax::{Form, Role};
use std::collections::BTreeMap;
use std::rc::Rc;
use syn::ext::IdentExt;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    #[default]
    Private,
    Protected,
    Public,
}

impl Access {
    pub(super) fn keyword(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Protected => "protected",
            Self::Public => "public",
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(super) access: Access,
}

#[derive(Default)]
pub(crate) struct Members {
    pub(crate) methods: Vec<Member>,
    pub(crate) fields: Vec<Member>,
    /// For a field with a change callback, the property that runs it.
    pub(super) properties: FxHashMap<usize, String>,
    pub(super) constants: BTreeMap<usize, (Rc<Constant>, Member)>,
    /// Whether a method is an override of one that the package does not have.
    pub(super) overrides_engine: Vec<bool>,
    reserved: FxHashSet<String>,
    public_fields: FxHashSet<String>,
    own: FxHashMap<Host, FxHashSet<String>>,
    /// The names in a class's descendants.
    below: FxHashMap<Host, FxHashSet<String>>,
    bases: FxHashMap<Host, Host>,
    /// The library's methods of one name, by their parameters.
    overloads: FxHashSet<(String, Vec<(Type, bool)>)>,
}

impl Members {
    pub(super) fn new(program: &Program<'_>, module: &Module, types: &Types) -> Self {
        let schema = &program.sources.schema;
        let mut members = Self {
            methods: vec![Member::default(); module.methods.len()],
            fields: vec![Member::default(); module.fields.len()],
            overrides_engine: vec![false; module.methods.len()],
            reserved: reserved_members().map(String::from).collect(),
            bases: schema
                .iter()
                .filter_map(|(id, table)| Some((Host::Behaviour(id), Host::Behaviour(table.base?))))
                .collect(),
            ..Self::default()
        };
        members.note_engine_members(program);
        for (host, name) in &types.hosts {
            members.below.entry(host.clone()).or_default().insert(split(name).1.to_owned());
        }
        members.find_access(program, module);

        // What scenes, other scripts and the network know by name comes first, so that it is stable.
        let depth = |host: &Host| {
            if let Host::Behaviour(class) = host { schema.ancestry(*class).count() } else { 0 }
        };
        let mut methods: Vec<MethodId> =
            module.method_ids().filter(|&id| module[id].is_used).collect();
        methods.sort_by_key(|&id| {
            (depth(&module[id].host), module[id].source.is_none(), module[id].source)
        });
        let mut fields: Vec<usize> = (0..module.fields.len()).collect();
        fields.sort_by_key(|&id| {
            (
                depth(&Host::Behaviour(module.fields[id].class)),
                module.fields[id].source.is_none(),
                module.fields[id].source,
            )
        });
        for is_known in [true, false] {
            for &id in methods.iter().filter(|&&id| module[id].is_interface == is_known) {
                members.name_method(program, module, id);
            }
            for &id in &fields {
                let (field, host) = (&module.fields[id], Host::Behaviour(module.fields[id].class));
                let declared = field.source.map(|position| {
                    &program.sources.declaration(field.class).class.fields[position]
                });
                let is_public = declared.is_some_and(|field| {
                    field.transmitted.is_some() || !matches!(field.vis, syn::Visibility::Inherited)
                });
                if is_known == (is_public || declared.is_some_and(sanuki_syntax::Field::is_marked))
                {
                    let name = if is_public {
                        lower(&field.name)
                    } else {
                        format!("_{}", lower(&field.name))
                    };
                    members.fields[id].name = members.claim(&host, &[name.clone(), name + "Field"]);
                    members
                        .public_fields
                        .extend(is_public.then(|| members.fields[id].name.clone()));
                    members.fields[id].access =
                        if is_public { Access::Public } else { members.fields[id].access };
                }
            }
        }
        for (id, field) in
            module.fields.iter().enumerate().filter(|(_, field)| field.on_change.is_some())
        {
            let name = members.claim(
                &Host::Behaviour(field.class),
                &[upper(&field.name), upper(&field.name) + "Value"],
            );
            members.properties.insert(id, name);
        }
        let mut constants = std::mem::take(&mut members.constants);
        for (constant, member) in constants.values_mut() {
            member.name = members.claim(
                &constant.host,
                &[upper(&constant.name), upper(&constant.name) + "Constant"],
            );
        }
        Self { constants, ..members }
    }

    fn note_engine_members(&mut self, program: &Program<'_>) {
        for (class, _) in program.sources.schema.iter().filter(|(_, table)| table.is_external) {
            for member in
                program.functions_of(class).iter().map(|&id| &program[id]).filter_map(|function| {
                    function.member.filter(|_| matches!(function.owner, Owner::Class(_)))
                })
            {
                if let Form::Method(name) | Form::Property(name) | Form::Event(name) = &member.form
                {
                    self.own.entry(Host::Behaviour(class)).or_default().insert(name.clone());
                }
            }
        }
    }

    fn find_access(&mut self, program: &Program<'_>, module: &Module) {
        let schema: &Schema = &program.sources.schema;
        let root = |mut id: MethodId| {
            while let Some(base) = module[id].overrides {
                id = base;
            }
            id
        };
        let needed = |user: &Host, owner: &Host, is_remote: bool| match (user, owner) {
            _ if user == owner && !is_remote => Access::Private,
            (Host::Behaviour(user), Host::Behaviour(owner))
                if !is_remote && schema.extends(*user, *owner) =>
            {
                Access::Protected
            }
            _ => Access::Public,
        };
        let widen = |member: &mut Member, access: Access| member.access = member.access.max(access);
        module.visit_exprs(&mut |user, expr| match &expr.op {
            Op::Call(id) => widen(
                &mut self.methods[root(*id).0],
                needed(&user.host, &module[*id].host, expr.is_remote_call(module)),
            ),
            Op::NameOf(id) => widen(&mut self.methods[root(*id).0], Access::Public),
            Op::Field(id) => widen(
                &mut self.fields[id.0],
                needed(
                    &user.host,
                    &Host::Behaviour(module.fields[id.0].class),
                    !expr.operands.is_empty(),
                ),
            ),
            Op::Const(constant) => {
                let is_public = constant.source.is_some_and(|source| program[source].is_public());
                let (_, member) = self
                    .constants
                    .entry(constant.id)
                    .or_insert_with(|| (Rc::clone(constant), Member::default()));
                widen(
                    member,
                    if is_public {
                        Access::Public
                    } else {
                        needed(&user.host, &constant.host, false)
                    },
                );
            }
            _ => {}
        });
        module.handlers.iter().for_each(|&id| widen(&mut self.methods[root(id).0], Access::Public));
        for (id, method) in
            module.methods.iter().enumerate().filter(|(_, method)| method.is_interface)
        {
            let is_public = method.source.map(|source| &program[source]).is_some_and(|function| {
                (function.is_public() && function.role() != Role::Override)
                    || function.method.is_some_and(|method| method.trans_rpc.is_some())
            });
            widen(
                &mut self.methods[id],
                if is_public { Access::Public } else { Access::Protected },
            );
        }
    }

    fn name_method(&mut self, program: &Program<'_>, module: &Module, id: MethodId) {
        let (method, access) = (&module[id], self.methods[id.0].access);
        let function = method.source.map(|source| &program[source]);
        let (role, rpc) = (
            function.map_or(Role::Plain, |function| function.role()),
            function.and_then(|function| function.method?.trans_rpc.clone()),
        );
        let engine_hook = |class: ClassId| {
            program
                .hook_member(class, &function?.name.unraw().to_string())
                .filter(|_| role == Role::Override)
        };
        let plain = upper(&method.name);
        let wanted = match (&method.host, method.overrides) {
            (_, Some(base)) => return self.methods[id.0] = self.methods[base.0].clone(),
            (Host::Behaviour(class), _)
                if let Some(sanuki_syntax::Member {
                    form: Form::Event(name) | Form::Method(name),
                    ..
                }) = engine_hook(*class) =>
            {
                self.overrides_engine[id.0] = !is_unity_message(name);
                return self.methods[id.0] = Member {
                    name: name.clone(),
                    access: if is_unity_message(name) { Access::Protected } else { Access::Public },
                };
            }
            _ if let Some(name) = rpc => {
                self.own.entry(method.host.clone()).or_default().insert(name.clone());
                return self.methods[id.0].name = name;
            }
            _ if method.source.is_some_and(|source| program.is_library(source)) => {
                let erased = |ty: Type| if ty.base == Base::Char { Type::INT } else { ty };
                let parameters: Vec<_> = method
                    .parameters
                    .iter()
                    .map(|(variable, passing)| {
                        (
                            erased(method.variables[variable.0].ty),
                            *passing == crate::ir::Passing::Value,
                        )
                    })
                    .collect();
                let name = first_free(&[plain], |name| {
                    !self.overloads.contains(&(name.to_owned(), parameters.clone()))
                });
                self.overloads.insert((name.clone(), parameters));
                self.own.entry(method.host.clone()).or_default().insert(name.clone());
                return self.methods[id.0].name = name;
            }
            _ if access == Access::Public
                && !method.is_static
                && !matches!(role, Role::Callable { .. }) =>
            {
                vec![format!("_{plain}")]
            }
            (Host::Behaviour(_), _) if looks_like_event(&plain) => vec![format!("Do{plain}")],
            _ => vec![plain.clone(), format!("Do{plain}")],
        };
        self.methods[id.0].name = self.claim(&method.host, &wanted);
    }

    fn lineage<'m>(&'m self, host: &'m Host) -> impl Iterator<Item = &'m Host> {
        std::iter::successors(Some(host), |host| self.bases.get(host))
    }

    /// Whether a class has a member of this name, its own or inherited.
    pub(super) fn has(&self, host: &Host, name: &str) -> bool {
        self.lineage(host).any(|host| self.own.get(host).is_some_and(|names| names.contains(name)))
    }

    /// Whether a local of this name would hide a field. The engine's properties can be reached by `this`.
    pub(super) fn has_field(&self, host: &Host, name: &str) -> bool {
        self.public_fields.contains(name) && self.has(host, name)
    }

    /// Whether a class has the members of another.
    pub(super) fn is_within(&self, host: &Host, other: &Host) -> bool {
        self.lineage(host).any(|host| host == other)
    }

    fn claim(&mut self, host: &Host, wanted: &[String]) -> String {
        let is_below = |name: &str| self.below.get(host).is_some_and(|names| names.contains(name));
        let name = first_free(wanted, |name| {
            !self.reserved.contains(name) && !self.has(host, name) && !is_below(name)
        });
        for ancestor in self.lineage(host).skip(1).cloned().collect::<Vec<_>>() {
            self.below.entry(ancestor).or_default().insert(name.clone());
        }
        self.own.entry(host.clone()).or_default().insert(name.clone());
        name
    }
}
