//! What a scripting layer asks of the rules.

use super::Rules;
use crate::base::{Fault, Str, Table, Value};

/// More methods of [`Rules`].
#[easy_ext::ext(Lookup)]
pub impl Rules {
    /// The full id that `id` means when written in `area`: that area's definition, else the top's, else the one that
    /// has been renamed from it.
    fn resolve(&self, id: &str, area: Option<&str>) -> Result<&Str, Fault> {
        self.lookup_in(id, area).map(|def| &self[def].id)
    }

    /// Whether what an id means depends on the area that it is written in.
    #[inline]
    fn depends_on_area(&self, id: &str) -> bool {
        let gather = || self.defs.iter().filter_map(|def| Some(def.id.split_once(':')?.1.into())).collect();
        self.area_ids.get_or_init(gather).contains(id) && !id.contains(':')
    }

    /// A property as a definition has or inherits it.
    fn defined(&self, id: &str, property: &str) -> Result<&Value, Fault> {
        Ok(self.default_of(self.lookup(id)?, property))
    }

    /// The ids of the definitions that set a property themselves, sorted.
    fn definitions_with(&self, property: &str) -> impl Iterator<Item = &Str> {
        self.defs.iter().filter(move |def| def.props.get(property).is_some()).map(|def| &def.id)
    }

    /// The entries of a registry, by id.
    fn entries(&self, registry: &str) -> Option<&Table> {
        self.registries.iter().find(|(word, _)| word == registry).map(|(_, entries)| entries)
    }

    /// Like [`message`](Rules::message), but an unknown key is a fault.
    fn wording(&self, key: &str) -> Result<&str, Fault> {
        self.catalogue.wording(key).map_err(Fault::new)
    }

    /// Whether an exit's name is a point of the compass, up, down, in or out.
    fn is_compass(&self, direction: &str) -> bool {
        self.directions.compass(direction).is_some()
    }
}
