package prompt

import (
	"crypto/sha256"
	"encoding/json"

	lru "github.com/hashicorp/golang-lru/v2"
)

const rememberedTurns = 10_000

// History knows the turns of conversation that one run has shown. The zero History is empty.
type History struct {
	shown *lru.Cache[[sha256.Size]byte, struct{}]
}

// Mark sets Earlier on the turns at the start of each port that were shown before. A port's last turn is always new.
func (h *History) Mark(parts []Part) {
	if h.shown == nil {
		h.shown, _ = lru.New[[sha256.Size]byte, struct{}](rememberedTurns)
	}
	var sums [][sha256.Size]byte
	earlier := false
	for start, end := 0, 0; start < len(parts); start = end {
		first := parts[start]
		for end < len(parts) && parts[end].Port == first.Port && parts[end].Turn == first.Turn {
			end++
		}
		if first.Turn == 0 {
			continue
		}
		sum := fingerprint(parts[start:end])
		isLast := end == len(parts) || parts[end].Port != first.Port
		startsPort := start == 0 || parts[start-1].Port != first.Port
		earlier = (earlier || startsPort) && !isLast && h.shown.Contains(sum)
		for i := start; i < end; i++ {
			parts[i].Earlier = earlier
		}
		sums = append(sums, sum)
	}
	for _, sum := range sums {
		h.shown.Add(sum, struct{}{})
	}
}

func fingerprint(turn []Part) [sha256.Size]byte {
	sum := sha256.New()
	for _, part := range turn {
		_ = json.NewEncoder(sum).Encode([]string{part.Speaker, part.Text, part.Data})
	}
	return [sha256.Size]byte(sum.Sum(nil))
}
