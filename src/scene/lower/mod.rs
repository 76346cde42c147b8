//! From a scene's typed values to a [`Plan`], with the checks that span more than one value.

mod arrays;
mod buffers;
mod calls;
mod effects;
mod files;
mod fixtures;
mod objects;
mod pictures;
mod pixel_checks;
mod primitives;
mod state_checks;
mod steps;
#[cfg(test)]
mod tests;
mod textures;
mod transfers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use self::files::Inputs;
use self::files::Pngs;
pub(crate) use self::fixtures::Fixtures;
use self::objects::Objects;
use self::pictures::Painter;
use self::steps::Steps;
use super::contract::Catalog;
use super::diagnostic::Flaw;
use super::limits::Budget;
use super::plan::Plan;
use super::source::Source;
use super::syntax::{Context, Document, Node, Parameters, SceneFile};

/// The top-level key that marks a baseline, which may lie among scenes.
pub(crate) const BASELINE_KEY: &str = "baseline_format";

/// What a citation takes in a case and in its result, beside its text.
const CITATION_BYTES: usize = 32;

/// A parsed scene, from which any of its cases can be lowered.
#[derive(Debug)]
pub(crate) struct Scene {
    document: Document,
    fixtures: Arc<Fixtures>,
    /// Whether it may have blanks in place of its expectations.
    is_draft: bool,
}

/// One case of a scene.
pub(crate) struct Lowered {
    pub id_suffix: String,
    pub title: Arc<str>,
    pub contracts: Vec<String>,
    pub plan: Plan,
    /// Roughly the memory that the plan holds.
    pub bytes: u64,
}

impl Scene {
    pub fn parse(source: &Source, fixtures: &Arc<Fixtures>, is_draft: bool) -> Result<Self, Flaw> {
        Ok(Self {
            document: Document::parse(source)?,
            fixtures: Arc::clone(fixtures),
            is_draft,
        })
    }

    /// Checks the parameters, and says how many cases they make. A baseline makes none.
    pub fn case_count(&self) -> Result<usize, Flaw> {
        if !self.document.has(BASELINE_KEY) {
            Parameters::read(&self.unbound())?.case_count()
        } else if self.document.has("steps") {
            Err(Flaw::new(
                "this file has `steps`, but is marked as a baseline",
            ))
        } else {
            Ok(0)
        }
    }

    /// Starts lowering cases. Their citations are checked if there is a `catalog`.
    pub fn reader<'s>(&'s self, catalog: Option<&'s Catalog>) -> SceneReader<'s> {
        SceneReader {
            scene: self,
            catalog,
            pngs: Pngs::default(),
            values_read: Budget::values(),
            names: Budget::case_names(),
            parameters_used: BTreeSet::new(),
            titles: BTreeMap::new(),
            checked_citations: BTreeSet::new(),
        }
    }

    /// A context in which no parameter has a value.
    fn unbound(&self) -> Context<'_> {
        Context::new(&self.document, self.fixtures.document.as_ref(), Vec::new())
    }
}

/// What the cases of a scene share, and what they have spent between them.
pub(crate) struct SceneReader<'s> {
    scene: &'s Scene,
    catalog: Option<&'s Catalog>,
    pngs: Pngs,
    values_read: Budget,
    names: Budget,
    parameters_used: BTreeSet<usize>,
    /// By where their text lies in memory, which is quick to compare however long it is.
    titles: BTreeMap<*const str, Arc<str>>,
    checked_citations: BTreeSet<String>,
}

impl<'s> SceneReader<'s> {
    /// Lowers one case.
    pub fn case(&mut self, index: usize) -> Result<Lowered, Vec<Flaw>> {
        let mut flaws = Vec::new();
        match self.lower(index, &mut flaws) {
            Ok(lowered) if flaws.is_empty() => Ok(lowered),
            Ok(_) => Err(flaws),
            Err(flaw) => Err(flaws.into_iter().chain([flaw]).collect()),
        }
    }

    /// After the last case: checks that every parameter mattered, and says what the scene read.
    pub fn finish(self) -> Result<Inputs, Flaw> {
        Parameters::read(&self.scene.unbound())?.require_used(&self.parameters_used)?;
        let Scene {
            document, fixtures, ..
        } = self.scene;
        Ok(Inputs::new(&document.source, self.pngs, &fixtures.inputs))
    }

    /// Mistakes that leave the rest readable go to `flaws`, so that several are reported at once.
    fn lower(&mut self, index: usize, flaws: &mut Vec<Flaw>) -> Result<Lowered, Flaw> {
        let (
            Scene {
                document, fixtures, ..
            },
            unbound,
        ) = (self.scene, self.scene.unbound());
        let bindings = Parameters::read(&unbound)?.bindings(index)?;
        let mut context = Context::new(document, fixtures.document.as_ref(), bindings);
        context.names.shared = Some(&fixtures.kinds);
        let root = context.root();
        let SceneFile { contracts, .. } = root.parse()?;
        let id_suffix = id_suffix(&context);
        let cited: usize = contracts.iter().map(|id| id.len() + CITATION_BYTES).sum();
        self.names.spend((id_suffix.len() + cited) as u64)?;
        let title = self.title(root)?;
        if let Err(flaw) = self.check_citations(&contracts) {
            flaws.push(flaw.or_at(root.at("contracts").span()));
        }

        let mut painter = Painter::new(&context, &self.pngs, &fixtures.palette)?;
        let objects = Objects::read(&context, Some(&fixtures.objects), &mut painter)?;
        let plan = Steps::new(&context, &objects, &painter, self.scene.is_draft)
            .lower(root.at("steps"), flaws)?;

        let values = context.values_read.spent() + unbound.values_read.spent();
        let data =
            4 * (painter.pixels_held() + plan.script.len() as u64) + context.bytes_copied.spent();
        let calls = plan.expected.len() as u64;
        self.values_read.spend(values + calls)?;
        self.values_read.spend_bytes(data)?;
        self.parameters_used.extend(context.parameters_used.take());
        Ok(Lowered {
            id_suffix,
            title,
            contracts,
            plan,
            bytes: data + 192 * calls + 16 * values,
        })
    }

    fn title(&mut self, root: Node<'_, 's>) -> Result<Arc<str>, Flaw> {
        let title = root.child("title").map_or(Ok(""), Node::text)?;
        let shared = self.titles.entry(title).or_insert_with(|| title.into());
        Ok(Arc::clone(shared))
    }

    fn check_citations(&mut self, ids: &[String]) -> Result<(), Flaw> {
        let Some(catalog) = self.catalog else {
            return Ok(());
        };
        let required = self.scene.fixtures.require_contracts;
        if required && ids.is_empty() {
            return Err(Flaw::new("a scene in this suite must cite its `contracts`"));
        }
        for id in ids.iter().filter(|id| catalog.get(id).is_none()) {
            if self.checked_citations.insert(id.clone()) {
                // An unknown id is compared with every known one.
                self.values_read.spend(catalog.own().count() as u64)?;
                catalog.check(id, required)?;
            }
        }
        Ok(())
    }
}

fn id_suffix(context: &Context) -> String {
    let mut suffix = String::new();
    for parameter in &context.parameters {
        let separator = if suffix.is_empty() { "@" } else { "," };
        suffix.extend([
            separator,
            parameter.name,
            "=",
            parameter.label.unwrap_or_default(),
        ]);
    }
    suffix
}
