package dict

import "github.com/sellby-dev/sellby/engine/internal/table"

// Earliest returns a lower bound of the fields' deadlines.
func (d *Dict) Earliest() table.Deadline {
	switch {
	case d.volatile == 0:
		return table.Never
	case d.large != nil:
		return d.large.Earliest()
	}
	return d.bound
}

// Reclaim deletes a bounded number of the fields that are due at now, after
// showing each to the visitor. Calling it until Earliest is after now deletes them all.
func (d *Dict) Reclaim(now table.Deadline, visit func(name string, deadline table.Deadline)) {
	if d.large != nil {
		d.large.Sample(0, now, table.Block, func(it table.Item) {
			visit(it.Key(), it.Due())
			d.Delete(Field{item: it})
		})
		return
	}
	var kept Field // where the next record that stays is to go
	p := d.packed
	for f := (Field{}); f.at < len(p); f.index++ {
		next, deadline := p.next(f.at), d.deadlines.get(f.index)
		if deadline > now {
			d.deadlines = d.deadlines.set(kept.index, deadline)
			kept.at += copy(p[kept.at:], p[f.at:next])
			kept.index++
		} else {
			visit(p.name(f.at), deadline)
			d.count--
			d.volatile--
		}
		f.at = next
	}
	d.packed = p[:kept.at]
	d.deadlines = d.deadlines[:min(len(d.deadlines), kept.index*deadlineSize)]
	d.bound = d.deadlines.earliest()
}

// SurelyLive reports whether a quick look finds a field that is not due at now.
func (d *Dict) SurelyLive(now table.Deadline) bool {
	if d.count > d.volatile {
		return true
	}
	looks := table.Block
	for f := range d.All() {
		if d.Deadline(f) > now {
			return true
		}
		looks--
		if looks == 0 {
			break
		}
	}
	return false
}
