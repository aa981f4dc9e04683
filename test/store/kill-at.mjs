// Preloaded into a horotone process, this sends it SIGKILL just before it runs the statement that KILL_AT names.
// `write/unpublish#2` names the second run of a statement.
import { Database } from "../../dist/store/database.js";

const [target, nth = "1"] = process.env.KILL_AT.split("#");
let runs = 0;

const transaction = Reflect.get(Database.prototype, "transaction");
Database.prototype.transaction = function (work) {
  return transaction.call(this, (run) =>
    work((name, parameters) => {
      if (name === target && ++runs === Number(nth)) process.kill(process.pid, "SIGKILL");
      return run(name, parameters);
    }),
  );
};
