package download

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime/component"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
)

func TestAgentKitMustMatchItsChecksum(t *testing.T) {
	const kit = `{"url": "agents", "nodes": {"human": {"nodes": [], "edges": []}}}`
	folder := t.TempDir()
	request := Request{
		Files: disk.Files{}, ConfigPath: filepath.Join(folder, "bgl.config.json"),
		Boards: []*schema.Document{schema.Parse(filepath.Join(folder, "a.json"), `{"nodes": [{"id": "h", "type": "human"}], "edges": []}`)},
		Fetch: func(_ context.Context, request *component.Request) (*component.Response, error) {
			return &component.Response{Status: 200, URL: request.URL, Body: []byte(kit)}, nil
		},
	}
	if _, err := NewPlan(t.Context(), request); err == nil || !strings.Contains(err.Error(), "should be "+agentKit.sha256) {
		t.Errorf("another file gave %v", err)
	}

	pinned := agentKit.sha256
	t.Cleanup(func() { agentKit.sha256 = pinned })
	agentKit.sha256 = fmt.Sprintf("%x", sha256.Sum256([]byte(kit)))
	plan, err := NewPlan(t.Context(), request)
	if err == nil {
		err = Apply(plan)
	}
	if err != nil {
		t.Fatal(err)
	}
	if config, _ := disk.ReadText(request.ConfigPath); !strings.Contains(config, `"third_party/raw.githubusercontent.com/breadboard-ai/`) {
		t.Errorf("the config is %s", config)
	}
	if again, err := NewPlan(t.Context(), request); err != nil || !again.IsEmpty() {
		t.Errorf("a second time: %+v, %v", again, err)
	}
}
