from rlkatas import hookimpl


@hookimpl
def rlkatas_katas():
    return {}
