import { recordFailedTick, tick } from "@agent-os/plane";
import { connect, logError, type PlaneBindings } from "@agent-os/runtime";
import { pingIfHealthy } from "./dead-mans-switch.ts";

export default {
  async scheduled(_, env, context): Promise<void> {
    const database = connect(env, context);
    try {
      await tick(database);
      await pingIfHealthy(database, env);
    } catch (error) {
      logError("tick.failed", error);
      // If this fails too the database is down, which /health shows by itself.
      await recordFailedTick(database.session).catch(() => {});
    } finally {
      await database.close();
    }
  },
} satisfies ExportedHandler<PlaneBindings>;
