import { create } from "@bufbuild/protobuf";
import { AgentMarksSchema, type FlowService } from "@teamgate/api";
import { isInPerson } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { getAgent, managedAgent, requireActive } from "../../store/agents/agents.ts";
import { deleteMarks, loadMarks, sourceMessage } from "../../store/flows/marks.ts";

export const markWrites: SomeRpcs<typeof FlowService, "clearAgentMarks"> = {
  clearAgentMarks: write({
    changesAccess: "as recorded",
    async allow(tx, request) {
      const agent = await getAgent(tx.sql, request.agentId);
      const isOwn = agent.personal && isInPerson(tx.caller, agent.memberId);
      return requireActive(isOwn ? agent : await managedAgent(tx, request));
    },
    async run({ sql, record }, _request, { id, name: agentName }) {
      const cleared = (await loadMarks(sql, id)).markedBy.map(sourceMessage);
      await deleteMarks(sql, id);
      record(
        create(AgentMarksSchema, { id, agentName, markedBy: cleared }),
        create(AgentMarksSchema, { id, agentName }),
      );
      return { cleared };
    },
  }),
};
