//! Union-find: tracks which numbered items have been joined into one group.

pub(crate) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub(crate) fn new(items: usize) -> Self {
        Self { parents: (0..items as u32).collect() }
    }

    /// The representative of an item's group, which is the group's lowest item.
    fn leader(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            let grandparent = self.parents[self.parents[item as usize] as usize];
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Returns a label for each item, and the number of groups. Labels count from 0 in order of first appearance.
    pub(crate) fn into_labels(mut self) -> (Vec<u32>, usize) {
        let mut labels = Vec::with_capacity(self.parents.len());
        let mut count = 0;
        for item in 0..self.parents.len() as u32 {
            let leader = self.leader(item);
            labels.push(if leader == item { count } else { labels[leader as usize] });
            count += u32::from(leader == item);
        }
        (labels, count as usize)
    }
}
