MESSAGES = {
    403: "Your account cannot open this folder.",
    404: "This file was deleted, or its link has closed.",
    413: "This file is too large.",
}
