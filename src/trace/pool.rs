//! Steps that differ only in how much work they did, kept as their sum.
//!
//! A kernel that branches on its data does a little more or less in every step, so no two steps
//! fold. A long run of those is given back as steps of the mean work, with the same totals.

use super::{Node, OpKind};

pub struct Pool {
    /// A step with no work in it.
    shape: Vec<Node>,
    sums: Vec<u128>,
    count: u64,
}

impl Pool {
    pub fn of(mut step: Vec<Node>) -> Pool {
        let mut sums = Vec::new();
        each_amount(&mut step, &mut |amount| sums.push(std::mem::take(amount).into()));
        Pool { shape: step, sums, count: 1 }
    }

    /// Gives the other back if its steps have another shape.
    pub fn take_in(&mut self, other: Pool) -> Option<Pool> {
        if other.shape != self.shape {
            return Some(other);
        }
        self.sums.iter_mut().zip(other.sums).for_each(|(sum, more)| *sum += more);
        self.count += other.count;
        None
    }

    /// What a sum leaves over goes to the earliest steps, one each.
    pub fn steps(self) -> Vec<Node> {
        let (count, mut done, mut steps) = (u128::from(self.count), 0, Vec::new());
        while done < count {
            let rests = self.sums.iter().map(|sum| sum % count);
            let until = rests.filter(|rest| *rest > done).min().unwrap_or(count);
            let (mut step, mut sums) = (self.shape.clone(), self.sums.iter());
            each_amount(&mut step, &mut |amount| {
                *amount = sums.next().map_or(0, |sum| (sum - done.min(*sum)).div_ceil(count) as u64)
            });
            steps.push(match (until - done) as u64 {
                1 => Node::Step(step),
                count => Node::Repeat { count, body: vec![Node::Step(step)] },
            });
            done = until;
        }
        steps
    }
}

fn each_amount(nodes: &mut [Node], visit: &mut dyn FnMut(&mut u64)) {
    for node in nodes {
        match node {
            Node::Op(op) => {
                if let OpKind::Host(work) | OpKind::Shared { work, .. } | OpKind::Kernel(work) =
                    &mut op.kind
                {
                    work.amounts().into_iter().for_each(&mut *visit);
                }
            }
            Node::Repeat { body, .. } | Node::Loop { steps: body, .. } | Node::Step(body) => {
                each_amount(body, visit)
            }
        }
    }
}
