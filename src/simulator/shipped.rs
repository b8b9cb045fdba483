//! Files of `static/` that are built into the program. Tests read each one, so none can be faulty.

use include_dir::Dir;
use serde::de::DeserializeOwned;

pub struct Shipped(pub Dir<'static>);

impl Shipped {
    pub fn text(&'static self, file: &str) -> &'static str {
        self.0
            .get_file(file)
            .and_then(|it| it.contents_utf8())
            .expect("a test reads every such file")
    }

    pub fn list<T: DeserializeOwned>(&'static self, file: &str) -> Vec<T> {
        serde_json::from_str(self.text(file)).expect("a test reads every such list")
    }
}
