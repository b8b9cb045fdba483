//! A forecast or a run of any request, for any component, from a worker of that component's own.

use crate::platform::browser::Courier;
use crate::platform::errand::{Errand, Found};
use crate::simulator::{Outcome, Request};
use gloo::timers::callback::Timeout;
use std::rc::Rc;
use yew::prelude::*;

/// A search for fixes takes a core, which the next key or move would want.
const FIXES_REST_MS: u32 = 300;

#[derive(Clone, Default, PartialEq)]
pub struct Answer {
    /// The newest errand to be answered. It stays until the next is, so that nothing blinks.
    pub last: Option<(Rc<Errand>, Found)>,
    /// The errand that was asked for has not been answered yet.
    pub is_pending: bool,
}

impl Answer {
    /// With the request that it came of, which is an earlier one while the answer is pending.
    pub fn outcome(&self) -> Option<(&Request, &Rc<Outcome>)> {
        let (errand, found) = self.last.as_ref()?;
        match (&**errand, found) {
            (
                Errand::Forecast(request) | Errand::Run(request) | Errand::Inspect(request, _),
                Found::Outcome(outcome),
            ) => Some((request, outcome)),
            _ => None,
        }
    }

    /// Why the worker failed, if it did.
    pub fn crash(&self) -> Option<&str> {
        match &self.last {
            Some((_, Found::Crashed(why))) => Some(why),
            _ => None,
        }
    }
}

/// Sends the errand whenever it changes. `None` abandons it and forgets the answer.
#[hook]
pub fn use_errand(errand: Option<Errand>) -> Answer {
    let last = use_state(|| None);
    let (heard, forgotten) = (last.setter(), last.setter());
    let courier =
        use_memo((), |()| Courier::new(move |sent, found| heard.set(Some((sent, found)))));
    let errand = errand.map(Rc::new);
    let last = Option::clone(&last).filter(|_| errand.is_some());
    let is_pending = errand.as_ref() != last.as_ref().map(|(sent, _)| sent);
    use_effect_with(errand, move |errand| {
        let mut resting = None;
        match errand.clone() {
            Some(errand) if matches!(*errand, Errand::Fixes(_)) => {
                resting = Some(Timeout::new(FIXES_REST_MS, move || courier.send(errand)));
            }
            Some(errand) => courier.send(errand),
            None => {
                courier.stop();
                forgotten.set(None);
            }
        }
        move || drop(resting)
    });
    Answer { last, is_pending }
}
