import { applyFix } from "./editing";
import { ask } from "./host";
import { goToNode } from "./navigation";
import { useStore } from "./store";

const mostListed = 100;
const mostFixes = 4;

/** The errors and warnings of the graph, with their quick fixes. */
export function Findings() {
  const graph = useStore((state) => state.graph);
  // An empty file is no mistake in an editor that is about to fill it.
  if (!graph || (graph.nodes.length + graph.wires.length === 0 && !graph.readOnly)) return null;
  const findings = [graph, ...graph.nodes, ...graph.wires].flatMap((owner) => owner.findings.map((finding) => ({ finding, node: "id" in owner ? owner.id : undefined })));
  if (findings.length === 0) return null;
  return (
    <ul className="findings" aria-label="Findings">
      {findings.slice(0, mostListed).map(({ finding, node }, index) => (
        <li key={index} data-severity={finding.severity}>
          <button
            className="link message"
            title={`${finding.severity}: ${finding.message} [${finding.rule}]`}
            onClick={() => (node === undefined || graph.tooLarge || graph.readOnly ? void ask("reveal", finding.range) : goToNode(node))}
          >
            {finding.message}
          </button>
          {finding.fixes?.slice(0, mostFixes).map((title, index) => (
            <button key={index} className="link fix" onClick={() => void applyFix(finding, title)}>
              {title}
            </button>
          ))}
        </li>
      ))}
      {findings.length > mostListed && <li className="muted">… and {findings.length - mostListed} more, in the Problems view</li>}
    </ul>
  );
}
