"""Why a failed answer failed, and where. It runs after the verdict, and can never change one."""
