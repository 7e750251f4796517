package download

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/runtime/loader"
	"bgltools/schema"
)

func (p *planner) downloads() string {
	return filepath.Join(filepath.Dir(p.configPath), loader.DownloadFolder)
}

// mirror returns the replacement that keeps the files of a URL's folder in downloads.
func (p *planner) mirror(address string) (replacement, error) {
	parsed, err := url.Parse(loader.NormalURL(address))
	if err != nil {
		return replacement{}, err
	}
	if parsed.User != nil {
		return replacement{}, errors.New("its URL holds a password, which must not go into the config")
	}
	host := loader.MirrorName(parsed.Host)
	folder, _ := path.Split(cmp.Or(parsed.EscapedPath(), "/"))
	root := parsed.Scheme + "://" + parsed.Host + "/"
	mirrored, err := loader.Replacements{root: filepath.Join(p.downloads(), host)}.Path(root + folder[1:] + "any.json")
	if err != nil || !filepath.IsLocal(host) {
		return replacement{}, errors.New("its URL gives no name for a folder")
	}
	return replacement{root + folder[1:], filepath.Dir(mirrored)}, nil
}

func (p *planner) addRemote(ctx context.Context, address string) error {
	local, err := p.replace.Path(address)
	if err != nil {
		return err
	}
	if local == "" {
		if bare, _, hasQuery := strings.Cut(address, "?"); hasQuery {
			p.Notes = append(p.Notes, fmt.Sprintf("%s stays remote, since a file cannot stand for a URL with a query.", bare))
			return nil
		}
		added, err := p.mirror(address)
		if err != nil {
			return err
		}
		p.replace[added.prefix], p.replacements = added.folder, append(p.replacements, added)
		if local, err = p.replace.Path(address); err != nil {
			return err
		}
	}
	if loader.Within(p.downloads(), local) {
		return p.addBoard(ctx, address, local)
	}
	// The user keeps that folder, so nothing is written there.
	if doc, err := p.Request.Files.Open(local); err == nil {
		p.visit(doc, "")
	}
	return nil
}

func (p *planner) addBoard(ctx context.Context, address, local string) error {
	doc, from, err := p.obtain(ctx, address, local)
	if doc == nil {
		return err
	}
	if len(doc.Graphs) == 0 || !doc.IsKit && !doc.Board.Runnable() {
		return errors.New("it is not a board")
	}
	p.visit(doc, from)
	return nil
}

// obtain returns the file that is or will be at local, and the URL that its references start from.
// The document is nil if it has been met before, or if the plan only lists.
func (p *planner) obtain(ctx context.Context, address, local string) (doc *schema.Document, from string, err error) {
	if p.seen[local] {
		return nil, "", p.refuseTwin(ctx, address, local)
	}
	if doc, err = p.Request.Files.Open(local); !p.Update && !errors.Is(err, fs.ErrNotExist) {
		return doc, address, err
	}
	if len(p.Plan.Files) == maxFiles {
		return nil, "", fmt.Errorf("that is more than the limit of %d files for one download", maxFiles)
	}
	file := File{URL: address, Path: local}
	if p.Get == nil {
		p.seen[local], p.Plan.Files = true, append(p.Plan.Files, file)
		return nil, "", nil
	}
	if file.content, from, err = p.Get(ctx, address); err != nil {
		return nil, "", err
	}
	if err := verify(address, file.content); err != nil {
		return nil, "", err
	}
	text, err := loader.Text(file.content)
	if doc = schema.Parse(local, text); err == nil && len(doc.Errors) > 0 {
		err = fmt.Errorf("it is not valid JSON: %w", doc.Errors[0].Explain(text))
	}
	if err != nil {
		return nil, "", err
	}
	p.Plan.Files = append(p.Plan.Files, file)
	return doc, from, nil
}

// refuseTwin fails if the file at local is to hold another URL's board, which differs. Redirects and queries can bring that about.
func (p *planner) refuseTwin(ctx context.Context, address, local string) error {
	i := slices.IndexFunc(p.Plan.Files, func(file File) bool { return file.Path == local })
	if i < 0 || p.Get == nil || loader.NormalURL(p.Plan.Files[i].URL) == loader.NormalURL(address) {
		return nil
	}
	content, _, err := p.Get(ctx, address)
	if first := p.Plan.Files[i]; err == nil && !bytes.Equal(content, first.content) {
		return fmt.Errorf("its copy would be the same file as that of %s, which is another board", first.URL)
	}
	return err
}

// maxFiles stops a server whose boards name new boards without end.
const maxFiles = 1000
