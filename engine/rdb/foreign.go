package rdb

// This file passes over the values that the package does not give.

// moduleName reads the ID of a module's type: nine characters of six bits, and a version of ten.
func (d *decoder) moduleName() string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	id := d.length()
	name := make([]byte, 9)
	for i := range name {
		name[i] = alphabet[id>>(58-6*i)&0x3F]
	}
	return string(name)
}

func (d *decoder) skipModule() {
	const end, signedInt, unsignedInt, float, double, text = 0, 1, 2, 3, 4, 5
	if d.record.Type == TypeModule && d.enc == encEarlyModule {
		d.failf("only the module %s can tell where its value ends", d.record.Module)
	}
	for d.err == nil {
		switch kind := d.length(); kind {
		case end:
			return
		case signedInt, unsignedInt:
			d.length()
		case float:
			d.take(4)
		case double:
			d.take(8)
		case text:
			d.skipText()
		default:
			d.failf("unknown kind of module data %d", kind)
		}
	}
}

func (d *decoder) skipArray() {
	const longText, integer, double, shortText = 0, 1, 2, 3
	count := d.length()
	if hasCursor := d.length() != 0; hasCursor {
		d.length()
	}
	for ; count > 0 && d.err == nil; count-- {
		d.length() // the index
		switch kind := d.length(); kind {
		case longText, shortText:
			d.skipText()
		case integer, double:
			d.take(8)
		default:
			d.failf("unknown kind of array element %d", kind)
		}
		d.count++
	}
}
