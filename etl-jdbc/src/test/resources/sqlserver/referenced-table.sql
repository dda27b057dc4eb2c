select * into "#stage1" from (select "id", "name", cast(0 as bigint) as "millrace_row" from "dbo"."parent" where 1 = 0 union all select "id", "name", cast(0 as bigint) as "millrace_row" from "dbo"."parent" where 1 = 0) "shape"
INSERT BULK "#stage1" ([id] INT , [name] NVARCHAR(9) , [millrace_row] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- 3, N'three', 0
select "millrace_row" from "#stage1" "parent" where case when (id < 9
) then 1 else 0 end = 0 order by "millrace_row"
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace c45d0c97-79fc-36ae-b6b6-5705c2c8f99f'
select top (1) 1 from "dbo"."parent" with (tablockx, holdlock)
select "id", max("millrace_row") from "#stage1" where not ("id" is null) group by "id" having count(*) > 1 order by 2
select count(*) from "dbo"."parent" where ((exists (select 1 from "#stage1" where "parent"."id" = "#stage1"."id")
) and (case when (id < 9
) then 1 else 0 end = 0
)
)
select * into "#stage2" from (select "id", cast(0 as bigint) as "millrace_row" from "dbo"."parent" where 1 = 0 union all select "id", cast(0 as bigint) as "millrace_row" from "dbo"."parent" where 1 = 0) "shape"
delete from "dbo"."parent" where (((1 = 1 and not exists (select 1 from "#stage1" where "parent"."id" = "#stage1"."id")
) and (id < 9
)
) and not exists (select 1 "one" from "dbo"."child" "millrace_child" where "parent"."id" = "millrace_child"."parent_id") and not exists (select 1 "one" from "dbo"."parent" "millrace_child" where ("parent"."id" = "millrace_child"."boss" and not ("parent"."id" = "millrace_child"."id"))))
insert into "#stage2" ("id", "millrace_row") select "id", 0 from "dbo"."parent" where ((1 = 1 and not exists (select 1 from "#stage1" where "parent"."id" = "#stage1"."id")
) and (id < 9
)
)
update "dbo"."parent" set "name" = "#stage1"."name", "note" = default, "boss" = null from "#stage1" where "parent"."id" = "#stage1"."id"
insert into "dbo"."parent" ("id", "name") select "id", "name" from "#stage1" where not exists (select 1 from "dbo"."parent" where "parent"."id" = "#stage1"."id") order by "millrace_row"
select count(*) from "dbo"."parent" where (id < 9
)
drop table if exists "#stage1"
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 5120e229-d093-38cd-bf37-c43f6b7dba1f'
select top (1) 1 from "dbo"."child" with (tablockx, holdlock)
delete from "dbo"."child" where (1 = 1
)
INSERT BULK "dbo"."child" ([parent_id] INT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- 3
delete from "dbo"."parent" where ((exists (select 1 from "#stage2" where "parent"."id" = "#stage2"."id")
) and not exists (select 1 "one" from "dbo"."child" "millrace_child" where "parent"."id" = "millrace_child"."parent_id") and not exists (select 1 "one" from "dbo"."parent" "millrace_child" where ("parent"."id" = "millrace_child"."boss" and not ("parent"."id" = "millrace_child"."id"))))
select "id" from "dbo"."parent" where ((exists (select 1 from "#stage2" where "parent"."id" = "#stage2"."id")
) and exists (select 1 "one" from "dbo"."child" "millrace_child" where "parent"."id" = "millrace_child"."parent_id")) order by "id"
select "id" from "dbo"."parent" where ((exists (select 1 from "#stage2" where "parent"."id" = "#stage2"."id")
) and exists (select 1 "one" from "dbo"."parent" "millrace_child" where ("parent"."id" = "millrace_child"."boss" and not ("parent"."id" = "millrace_child"."id")))) order by "id"
drop table if exists "#stage2"
IF @@TRANCOUNT > 0 COMMIT TRAN
