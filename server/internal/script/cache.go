package script

import (
	"container/list"
	"crypto/sha1"
	"encoding/hex"
	"strings"
)

// maxEvaluated is the number of scripts that are kept only because EVAL has run them.
const maxEvaluated = 500

// A Cache holds scripts by their SHA-1. It starts Lua when it is first given one.
type Cache struct {
	config    Config
	runtime   *runtime
	scripts   map[string]*cached
	evaluated list.List // of *cached, the least recently used first
}

type cached struct {
	Program
	place *list.Element // or nil, if it was loaded for good
}

// NewCache returns an empty cache.
func NewCache(config Config) *Cache { return &Cache{config: config, scripts: map[string]*cached{}} }

func digestOf(s string) (digest [2 * sha1.Size]byte) {
	sum := sha1.Sum([]byte(s))
	hex.Encode(digest[:], sum[:])
	return digest
}

// Len returns the number of scripts.
func (c *Cache) Len() int { return len(c.scripts) }

// Has reports whether there is a script with this digest, in any letter case.
func (c *Cache) Has(digest string) bool { return c.scripts[strings.ToLower(digest)] != nil }

// Use returns the script with this digest, or nil.
func (c *Cache) Use(digest string) *Program {
	s := c.scripts[digest]
	if s == nil {
		s = c.scripts[strings.ToLower(digest)]
	}
	if s == nil {
		return nil
	}
	if s.place != nil {
		c.evaluated.MoveToBack(s.place)
	}
	return &s.Program
}

// Load returns a script, which it compiles unless it has it. One that is not
// loaded for good is dropped once enough others have been used.
func (c *Cache) Load(source string, forGood bool) (*Program, error) {
	digest := digestOf(source)
	s := c.scripts[string(digest[:])]
	if s == nil {
		p, err := c.compile(string(digest[:]), source)
		if err != nil {
			return nil, err
		}
		s = &cached{Program: p}
		c.scripts[p.Name], s.place = s, c.evaluated.PushBack(s)
	}
	if forGood && s.place != nil {
		c.evaluated.Remove(s.place)
		s.place = nil
	}
	if c.evaluated.Len() > maxEvaluated {
		delete(c.scripts, c.evaluated.Remove(c.evaluated.Front()).(*cached).Name)
	}
	return c.Use(s.Name), nil
}

func (c *Cache) compile(digest, source string) (p Program, err error) {
	if c.runtime == nil {
		c.runtime = newRuntime(c.config)
		c.runtime.vm.Globals.SetField("KEYS", c.runtime.keys.Value())
		c.runtime.vm.Globals.SetField("ARGV", c.runtime.args.Value())
	}
	p = Program{Name: digest, runtime: c.runtime}
	var code string
	p.Flags, code, err = scriptFlags(source)
	if err != nil {
		return p, err
	}
	if c.config.Major < 7 { // to which a shebang is a syntax error
		code = source
	}
	p.body, err = c.runtime.vm.Compile("@user_script", code)
	if err != nil {
		err = refusal("ERR Error compiling script (new function): " + err.Error())
	}
	return p, err
}
