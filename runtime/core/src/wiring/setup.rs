//! Runs TSMP's setup on the wired world.

use super::objects::Placed;
use super::{Member, Resolver, members};
use crate::tsmp::{self, ID_FIELD, Stage};
use crate::{ComponentId, Diagnostic, ObjectId, Place, Value};
use sanuki_schema::ClassId;
use std::sync::Arc;

impl<'a> Resolver<'a> {
    pub(super) fn apply_tsmp_setup(&mut self, placed: &[Placed<'_>]) {
        let mut collisions = Vec::new();
        let setup = tsmp::apply_setup(self.schema, self, &mut collisions);
        for (component, message) in collisions {
            let position = placed.binary_search_by_key(&component, |placed| placed.id);
            let place = position.map_or(&Place::Nowhere, |position| &placed[position].spec.place);
            self.mistakes.push(Diagnostic::new(place, message));
        }
        for &(component, id) in &setup.members {
            if let Some(field) = self.member(component, ID_FIELD) {
                self.assign(component, &field, Value::Int(id.into()));
            }
        }
        self.wiring.tsmp = Arc::new(setup);
    }

    fn member(&self, component: ComponentId, name: &str) -> Option<Member<'a>> {
        members(self.schema, self.class_of(component)).find(|member| member.table.name == name)
    }
}

impl Stage for Resolver<'_> {
    fn components(&self) -> Vec<(ComponentId, ClassId, ObjectId)> {
        let components = (0..).map(ComponentId).zip(&self.wiring.components);
        components.map(|(id, component)| (id, component.class, component.object)).collect()
    }

    fn path(&self, object: ObjectId) -> String {
        self.wiring.objects[object.index()].path.clone()
    }

    fn parent(&self, object: ObjectId) -> Option<ObjectId> {
        self.wiring.objects[object.index()].parent
    }

    fn setting(&mut self, component: ComponentId, field: &str) -> Option<Value> {
        let member = self.member(component, field)?;
        let mut assignments = self.wiring.components[component.index()].assignments.iter();
        assignments
            .rfind(|set| (set.level, set.field) == (member.level, member.index))
            .map(|set| set.value.clone())
    }
}
