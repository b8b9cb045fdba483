//! What an expression is for each of a list of threads. Most are the same for all, and are then
//! worked out once.

use crate::ir::Value;

/// `None` is a value that the replay does not have.
#[derive(Clone)]
pub enum Values {
    Same(Option<Value>),
    /// In the order of the list.
    Each(Vec<Option<Value>>),
}

impl Values {
    pub const UNKNOWN: Values = Values::Same(None);

    pub fn at(&self, index: usize) -> Option<Value> {
        match self {
            Values::Same(value) => *value,
            Values::Each(all) => all[index],
        }
    }

    pub fn bits(&self, index: usize) -> Option<i64> {
        self.at(index).map(Value::bits)
    }

    pub fn is_same(&self) -> bool {
        matches!(self, Values::Same(_))
    }

    pub fn map(mut self, change: impl Fn(Value) -> Option<Value>) -> Values {
        let all = match &mut self {
            Values::Same(value) => std::slice::from_mut(value),
            Values::Each(all) => all,
        };
        for value in all {
            *value = value.and_then(&change);
        }
        self
    }

    pub fn zip(self, other: Values, join: impl Fn(Value, Value) -> Option<Value>) -> Values {
        match (self, other) {
            (Values::Same(None), _) | (_, Values::Same(None)) => Values::UNKNOWN,
            (Values::Same(Some(a)), other) => other.map(|b| join(a, b)),
            (Values::Each(mut all), other) => {
                for (index, value) in all.iter_mut().enumerate() {
                    *value = value.zip(other.at(index)).and_then(|(a, b)| join(a, b));
                }
                Values::Each(all)
            }
        }
    }
}
