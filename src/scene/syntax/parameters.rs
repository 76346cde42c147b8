//! A scene's parameters, and the combination of them that makes each case.

use std::collections::BTreeSet;

use super::context::{Binding, Context};
use super::node::Node;
use super::tree::{Data, Toml};
use crate::scene::diagnostic::Flaw;
use crate::scene::limits;

/// A view of `[parameters]`. Making one does not look at their values.
pub struct Parameters<'c, 'a> {
    table: Node<'c, 'a>,
    /// Each is a list or a table, under the parameter's name.
    all: Vec<Node<'c, 'a>>,
}

impl<'c, 'a> Parameters<'c, 'a> {
    /// Finds them in a context that has none bound yet.
    pub fn read(context: &'c Context<'a>) -> Result<Self, Flaw> {
        let (mut table, mut all) = (context.root(), Vec::new());
        if let Some(written) = context.document.root.get("parameters") {
            table = table.enter(written)?;
            all.extend(table.entries()?.into_iter().map(|entry| entry.1));
        }
        Ok(Self { table, all })
    }

    /// Checks every value, and says how many cases they make.
    pub fn case_count(&self) -> Result<usize, Flaw> {
        let mut cases = 1_usize;
        for parameter in &self.all {
            let count = choice_count(*parameter)?;
            cases = cases.saturating_mul(count);
            if cases > limits::CASES {
                return Err(self.table.flaw(format!(
                    "the parameters pass the limit of {} cases from one scene",
                    limits::CASES
                )));
            }
            let mut labels = BTreeSet::new();
            for index in 0..count {
                let (label, value) = choice(*parameter, index)?;
                if !labels.insert(label) {
                    return Err(parameter.hold(value).flaw(format!(
                        "`{label}` is listed twice, which gives two cases one id"
                    )));
                }
            }
        }
        Ok(cases)
    }

    /// The choices of case number `index`.
    pub fn bindings(&self, mut index: usize) -> Result<Vec<Binding<'a>>, Flaw> {
        let choose = |parameter: &Node<'c, 'a>| {
            let count = choice_count(*parameter)?;
            let (label, value) = choice(*parameter, index % count)?;
            index /= count;
            Ok(Binding {
                name: parameter.key,
                label: Some(label),
                value,
                is_foreign: parameter.is_foreign,
            })
        };
        self.all.iter().map(choose).collect()
    }

    /// An unused parameter would make cases that differ only in name.
    pub fn require_used(&self, used: &BTreeSet<usize>) -> Result<(), Flaw> {
        let Some(unused) = (0..self.all.len()).find(|index| !used.contains(index)) else {
            return Ok(());
        };
        let name = self.all[unused].key;
        let message = format!("nothing refers to the parameter `{name}`; write \"${name}\"");
        Err(Flaw::new(message).or_at(self.all[unused].key_span()))
    }
}

fn choice_count(parameter: Node) -> Result<usize, Flaw> {
    let count = match parameter.toml().map(|toml| &toml.data) {
        Some(Data::Table(table)) => table.entries.len(),
        Some(Data::List(items, _)) => items.len(),
        _ => return Err(parameter.expected("a list or a table")),
    };
    if count == 0 {
        return Err(parameter.flaw(format!(
            "the parameter `{}` has no values, so the scene has no cases",
            parameter.key
        )));
    }
    Ok(count)
}

/// The label and value of one of the choices that [`choice_count`] found.
fn choice<'a>(parameter: Node<'_, 'a>, index: usize) -> Result<(&'a str, &'a Toml), Flaw> {
    if let Some(table) = parameter.toml().and_then(Toml::as_table) {
        return Ok((&table.entries[index].key, &table.entries[index].value));
    }
    let item = &parameter.list()?[index];
    let label = match &item.data {
        Data::Text(text) => text.trim_prefix('$'),
        Data::Integer(digits, _) => digits,
        Data::Float(digits) => digits.trim_suffix(".0"),
        Data::Boolean(true) => "true",
        Data::Boolean(false) => "false",
        Data::Date | Data::List(..) | Data::Table(_) => {
            let unlabelled = parameter.hold(item);
            return Err(unlabelled.flaw("this value needs a label; make the parameter a table"));
        }
    };
    Ok((label, item))
}
