// Every browser test. Usage: node drive.mjs chromium|firefox FOLDER

import "./checks/lists.mjs";
import "./checks/tables.mjs";
import "./checks/case.mjs";
import "./checks/baseline.mjs";
import "./checks/pixels.mjs";
import "./checks/phone.mjs";
import "./checks/safety.mjs";
