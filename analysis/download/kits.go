package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"bgltools/runtime/loader"
)

// agentKit is the manifest as Breadboard's release 0.29.0 has it. Later commits drop the file.
var agentKit = struct{ url, sha256 string }{
	"https://raw.githubusercontent.com/breadboard-ai/breadboard/8027b83bbed71c63ad46f3f9d0b036173b8d0123/packages/agent-kit/agent.kit.json",
	"f9dedcdc9ef7aa6c6f31771f108878bb3b2cd36e8c724aa6a86ce4e7e5863ac9",
}

// verify refuses a known file whose content is not the known one.
func verify(address string, content []byte) error {
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); loader.NormalURL(address) == agentKit.url && sum != agentKit.sha256 {
		return fmt.Errorf("its SHA-256 is %s, and should be %s", sum, agentKit.sha256)
	}
	return nil
}

// addKits takes the kits that were asked for, and notes what they and the config's kits provide.
func (p *planner) addKits(ctx context.Context) error {
	wanted := slices.Clone(p.Kits)
	agentPath, _ := p.kitPath(agentKit.url)
	if slices.Contains(p.config.Kits, agentPath) {
		wanted = append(wanted, agentKit.url) // It may be missing, as in a clone that leaves the downloads out.
	}
	for _, address := range wanted {
		if err := p.addKit(ctx, address); err != nil {
			return err
		}
	}
	for _, path := range p.config.Kits {
		if doc, err := p.Request.Files.Open(path); err == nil && !p.seen[path] {
			maps.Copy(p.provided, loader.ComponentsOf(doc))
			p.visit(source{doc: doc})
		}
	}
	return nil
}

func (p *planner) kitPath(address string) (string, error) {
	if !loader.IsRemote(address) {
		return "", errors.New("it is not an http or https URL")
	}
	in, err := p.mirror(address)
	if err != nil {
		return "", err
	}
	return loader.Replacements{in.prefix: in.folder}.Path(address)
}

func (p *planner) addKit(ctx context.Context, address string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the kit %s: %w", address, err)
		}
	}()
	local, err := p.kitPath(address)
	if err != nil {
		return err
	}
	if !slices.Contains(p.config.Kits, local) && !slices.Contains(p.kits, local) {
		p.kits = append(p.kits, local)
	}
	from, err := p.obtain(ctx, address, local)
	if from.doc == nil {
		return err
	}
	components := loader.ComponentsOf(from.doc)
	if len(components) == 0 {
		return errors.New("it is not a kit: it has no components")
	}
	maps.Copy(p.provided, components)
	p.visit(from)
	return nil
}
