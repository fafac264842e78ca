//! `keep_synced_fields` and `restore_synced_fields`, as a virtual method with a copy of each field.

use super::{Lower, Value, join_names};
use crate::ir::{Base, Expr, Field, FieldId, Host, Method, MethodId, Op, Type};
use crate::refusal::Result;
use sanuki_schema::ClassId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Copying {
    Keep,
    Restore,
}

impl Lower<'_, '_> {
    pub(super) fn copy_synced_fields(&mut self, behaviour: Expr, way: Copying) -> Result<Value> {
        let Base::Class(class) = behaviour.ty.base else { unreachable!("it is a shadow's method") };
        let is_new = !self.copiers.contains_key(&(class, class, way));
        let method = self.copier(class, class, way)?;
        let schema = &self.program.sources.schema;
        for (below, _) in schema.iter().filter(|(below, _)| is_new && schema.extends(*below, class))
        {
            self.copier(class, below, way)?;
        }
        self.temporary(Op::Call(method).exactly(Type::VOID, [behaviour]));
        Ok(Vec::new())
    }

    /// The method of `top`, as `class` has it.
    fn copier(&mut self, top: ClassId, class: ClassId, way: Copying) -> Result<MethodId> {
        if let Some(&method) = self.copiers.get(&(top, class, way)) {
            return Ok(method);
        }
        let sources = self.program.sources;
        let base = sources.schema[class].base.filter(|_| class != top);
        let overrides = base.map(|base| self.copier(top, base, way)).transpose()?;
        let levels = sources.schema.ancestry(class).take(if class == top { usize::MAX } else { 1 });
        let mut synced = Vec::new();
        for level in levels.filter(|&level| super::is_translated(&sources.schema, level)) {
            let fields = sources.declaration(level).class.fields.iter().enumerate();
            for (position, _) in fields.filter(|(_, field)| field.synced.is_some()) {
                synced.extend_from_slice(&self.fields(level, position)?);
            }
        }
        let method = match overrides {
            Some(inherited) if synced.is_empty() => inherited,
            _ => self.define_copier(class, overrides, &synced, way)?,
        };
        self.copiers.insert((top, class, way), method);
        Ok(method)
    }

    fn define_copier(
        &mut self,
        class: ClassId,
        overrides: Option<MethodId>,
        synced: &[FieldId],
        way: Copying,
    ) -> Result<MethodId> {
        let outer = std::mem::take(&mut self.unit);
        if let Some(base) = overrides {
            let receiver = Op::Base.leaf(Type::of(Base::Class(class)));
            self.temporary(Op::Call(base).exactly(Type::VOID, [receiver]));
        }
        for &field in synced {
            let (kept, ty) = (self.kept_field(field), self.module.fields[field.0].ty);
            let (from, to) = if way == Copying::Keep { (field, kept) } else { (kept, field) };
            let value = Op::Field(from).leaf(ty);
            let copy = if ty.rank > 0 { super::derived::array_copy(&value) } else { value };
            self.assign(&Op::Field(to).leaf(ty), copy)?;
        }
        let unit = std::mem::replace(&mut self.unit, outer);
        let name =
            if way == Copying::Keep { "keep_synced_fields" } else { "restore_synced_fields" };
        let id = self.module.add(Method {
            overrides,
            is_interface: true,
            variables: unit.variables,
            body: unit.block,
            ..Method::made_up(name.to_owned(), Host::Behaviour(class), self.at, false)
        });
        overrides.into_iter().for_each(|base| self.module[base].overriders.push(id));
        Ok(id)
    }

    fn kept_field(&mut self, synced: FieldId) -> FieldId {
        let fields = &mut self.module.fields;
        *self.kept_fields.entry(synced).or_insert_with(|| {
            let Field { name, class, ty, .. } = &fields[synced.0];
            let (name, class, ty) = (join_names("kept", name).to_string(), *class, *ty);
            fields.push(Field { name, class, source: None, ty, initial: None, on_change: None });
            FieldId(fields.len() - 1)
        })
    }
}
