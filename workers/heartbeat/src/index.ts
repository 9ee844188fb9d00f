import { tick } from "@agent-os/plane";
import { connect, logError, type PlaneBindings } from "@agent-os/runtime";

export default {
  async scheduled(_, env, context): Promise<void> {
    const database = connect(env, context);
    try {
      await tick(database);
    } catch (error) {
      logError("tick.failed", error);
    } finally {
      await database.close();
    }
  },
} satisfies ExportedHandler<PlaneBindings>;
